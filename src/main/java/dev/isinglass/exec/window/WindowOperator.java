package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.BucketSort;
import dev.isinglass.exec.spill.KeptRows;
import dev.isinglass.exec.spill.MappedBlocks;
import dev.isinglass.plan.physical.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Appends window functions to sorted rows, on as many workers as there are splits of whole
/// partitions. Each holds one large partition at a time, on disk if it must, or enough small ones
/// to fill a few batches.
public final class WindowOperator implements Operator {
  private static final int ENOUGH_ROWS = 4 * Batch.CAPACITY;

  private final Operator input;
  private final Window node;
  private final QueryContext context;

  private WindowOperator(Operator input, Window node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.context = context;
  }

  public static Operator of(Operator input, Window node, QueryContext context) {
    return node.isHashed()
        ? new TotalsOperator(input, node, context)
        : new WindowOperator(input, node, context);
  }

  @Override
  public Source open() {
    Source source = WholePartitions.of(sorted(), node);
    return new Source() {
      @Override
      public int splits() {
        return source.splits();
      }

      @Override
      public int keysKeptTogether() {
        return source.keysKeptTogether();
      }

      @Override
      public long rows(int split) {
        return source.rows(split);
      }

      @Override
      public long rows() {
        return source.rows();
      }

      @Override
      public Cursor cursor(Memory memory) {
        return new Windowing(source.cursor(memory), MappedBlocks.scope(memory, context));
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  /// A lone partition is read by one worker, so buckets are first sorted on all of them.
  private Source sorted() {
    Source source = input.open();
    if (!node.partition().isEmpty() || !(source instanceof BucketSort)) {
      return source;
    }
    List<DataType> types = node.input().schema().types();
    KeptRows kept = new KeptRows(types, context);
    try (source;
        Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
      for (Batch chunk = rows.next(); chunk != null; chunk = rows.next()) {
        kept.append(chunk);
      }
    }
    return kept.read(kept::close);
  }

  /// Walks through a split, by turns collecting partitions and giving them out.
  private final class Windowing extends LazyBatch implements Cursor {
    private final Cursor cursor;
    private final SlicedBatch slice;
    private final int width = node.input().schema().size();
    private final Vector[] results = new Vector[node.calls().size()];
    private Partitions held;
    private List<WindowFunction> functions = List.of();
    private boolean splitEnded;
    private int given;
    private boolean giving;

    Windowing(Cursor cursor, Memory memory) {
      super(memory);
      this.cursor = cursor;
      this.slice = new SlicedBatch(memory);
      this.held = new Partitions(node, memory);
    }

    @Override
    public void start(int split) {
      cursor.start(split);
      splitEnded = false;
    }

    @Override
    public @Nullable Batch next() {
      if (giving && given < held.completeRows()) {
        return give();
      }
      if (giving) {
        held = held.handOverIncomplete();
        giving = false;
      }
      if (splitEnded) {
        return null;
      }
      collect();
      return Batch.of(0);
    }

    @Override
    public void close() {
      cursor.close();
    }

    @Override
    protected Vector compute(int index) {
      return index < width ? slice.column(index) : results[index - width];
    }

    private void collect() {
      Batch batch = cursor.next();
      splitEnded = batch == null;
      if (batch == null) {
        held.endInput();
      } else if (batch.size() > 0) {
        held.append(batch);
      }
      boolean enough =
          splitEnded
              || held.rows().size() >= ENOUGH_ROWS
              || held.rows().byteSize() >= context.chunkBytes();
      if (enough && held.completeRows() > 0) {
        functions =
            node.calls().stream()
                .map(call -> WindowFunction.of(call, held, context.cancellation()))
                .toList();
        given = 0;
        giving = true;
      }
    }

    private Batch give() {
      int count = Math.min(Batch.CAPACITY, held.completeRows() - given);
      for (WindowFunction function : functions) {
        count = function.affordableRows(given, count);
      }
      for (int index = 0; index < results.length; index++) {
        results[index] = functions.get(index).compute(given, count);
      }
      slice.slice(held.rows(), given, count);
      restart(count);
      given += count;
      return this;
    }
  }
}
