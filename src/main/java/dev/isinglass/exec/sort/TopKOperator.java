package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.spill.MappedBlocks;
import dev.isinglass.exec.stream.Places;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The first rows of a stable sort, without keeping the others.
///
/// Each row carries its place in the input as a last key, so the answer does not depend on which
/// worker saw which split, nor on the order in which a pruning scan offers them.
final class TopKOperator implements Operator {
  private final Operator input;
  private final QueryContext context;
  private final DynamicFilter.@Nullable Cutoff cutoff;
  private final int fetch;
  private final int placeColumn;
  private final List<DataType> types;
  private final List<SortKey> keys;

  /// The best prefix that any worker has seen `fetch` rows reach.
  private volatile long sharedBar = Long.MAX_VALUE;

  TopKOperator(Operator input, Sort node, QueryContext context) {
    this.input = input;
    this.context = context;
    this.cutoff = node.cutoff();
    this.fetch = Math.toIntExact(node.fetch());
    this.placeColumn = node.schema().size();
    this.types = Stream.concat(node.schema().types().stream(), Stream.of(DataType.BIGINT)).toList();
    this.keys =
        Stream.concat(node.keys().stream(), Stream.of(new SortKey(placeColumn, false, false)))
            .toList();
  }

  @Override
  public Source open() {
    Memory owner = MappedBlocks.scope(context.memory(), context);
    RowBuffer finalists = new RowBuffer(types, false, owner);
    try (Source source = Places.after(placeColumn, input.open());
        Memory memory = owner.child()) {
      for (Contest contest :
          Sink.drain(source, context, context.workers(), () -> new Contest(memory))) {
        finalists.append(contest.kept);
        contest.kept.close();
      }
    }
    Buffer order = Sorting.permutation(finalists, keys, context, owner);
    return new RowSource(
        finalists, order.segment(), Math.min(fetch, finalists.size()), owner::close);
  }

  private synchronized void raiseBar(long prefix, Vector firstKey, int row) {
    if (prefix <= sharedBar) {
      sharedBar = prefix;
      if (cutoff != null) {
        context
            .filters()
            .publish(cutoff, new Expr.Literal(Values.get(firstKey, row), firstKey.type()));
      }
    }
  }

  /// One worker's best rows. After a cut, row `fetch - 1` is the one to beat.
  private final class Contest implements Sink {
    private final Memory memory;
    private final long[] prefixes = new long[Batch.CAPACITY];
    private final int[] rows = new int[Math.max(fetch, Batch.CAPACITY)];
    private RowBuffer kept;
    private int sizeAtCut;
    private long ownBar;

    Contest(Memory memory) {
      this.memory = memory;
      this.kept = new RowBuffer(types, false, memory);
    }

    @Override
    public void accept(int split, Batch batch) {
      int count = contenders(batch);
      if (count > 0) {
        kept.append(batch, rows, 0, count);
        if (kept.size() >= 2 * fetch + 256) {
          cut();
        }
      }
    }

    @Override
    public void endSplit() {
      // A fresh bar lets the scan skip splits, but a large buffer is not sorted for a few rows.
      if (kept.size() >= fetch && kept.size() - sizeAtCut > fetch / 4) {
        cut();
      }
    }

    private int contenders(Batch batch) {
      Sorting.prefixes(batch, keys.getFirst(), 0, batch.size(), prefixes);
      long bar = sharedBar;
      int count = 0;
      for (int row = 0; row < batch.size(); row++) {
        if (prefixes[row] <= bar && !losesTie(batch, row)) {
          rows[count++] = row;
        }
      }
      return count;
    }

    private boolean losesTie(Batch batch, int row) {
      return sizeAtCut > 0
          && prefixes[row] == ownBar
          && Sorting.compare(keys, batch, row, kept, fetch - 1) > 0;
    }

    private void cut() {
      try (RowBuffer all = kept;
          Memory scratch = memory.child()) {
        MemorySegment order = Sorting.permutation(all, keys, Workers.INLINE, scratch).segment();
        MemorySegment.copy(order, ValueLayout.JAVA_INT, 0, rows, 0, fetch);
        kept = new RowBuffer(types, false, memory);
        kept.append(all, rows, 0, fetch);
      }
      sizeAtCut = fetch;
      Sorting.prefixes(kept, keys.getFirst(), fetch - 1, 1, prefixes);
      ownBar = prefixes[0];
      raiseBar(ownBar, kept.column(keys.getFirst().column()), fetch - 1);
    }
  }
}
