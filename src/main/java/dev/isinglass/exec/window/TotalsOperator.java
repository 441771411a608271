package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.aggregate.Accumulation;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.exec.sort.SortOperator;
import dev.isinglass.exec.spill.KeptRows;
import dev.isinglass.exec.spill.MappedBlocks;
import dev.isinglass.exec.stream.MappedSource;
import dev.isinglass.exec.stream.Places;
import dev.isinglass.plan.physical.Ordering;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Appends aggregates over whole partitions, by hash: rows are set aside while their partitions'
/// totals are made, and then come out in the order in which they came.
///
/// One thread adds them up, in that order, while the others read ahead: a float's last digit then
/// depends on neither threads nor memory.
final class TotalsOperator implements Operator {
  private final Operator input;
  private final Window node;
  private final QueryContext context;
  private final List<DataType> types;

  TotalsOperator(Operator input, Window node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.context = context;
    this.types = node.input().schema().types();
  }

  @Override
  public Source open() {
    // The last column is each row's partition.
    KeptRows kept =
        new KeptRows(Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList(), context);
    Memory owner = MappedBlocks.scope(context.memory(), context);
    owner.onClose(kept::close);
    Vector[] totals;
    try (Memory scratch = owner.child()) {
      Tally tally = new Tally(scratch);
      try (Source source = input.open();
          Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
        for (Batch chunk = rows.next(); chunk != null; chunk = rows.next()) {
          Vector partitions = tally.add(chunk);
          kept.append(Batch.appending(chunk, types.size(), () -> partitions));
        }
      }
      totals = tally.finish(owner);
    }
    Source rows = kept.read(owner::close);
    return totals == null
        ? bySorting(rows)
        : new MappedSource(rows, true, memory -> new Totalled(totals, memory)::of);
  }

  /// For more partitions than fit: sorts by partition, and afterwards back into the input's order.
  private Source bySorting(Source rows) {
    int place = types.size();
    Schema placed = node.input().schema().concat(List.of(new Field("place", DataType.BIGINT)));
    Sort together =
        new Sort(
            new ValuesNode(placed, List.of()),
            Ordering.forWindow(node.partition(), List.of()),
            Sort.ALL);
    Window window = new Window(together, node.partition(), List.of(), node.calls());
    Sort back = new Sort(window, List.of(new SortKey(place, false, false)), Sort.ALL);
    Operator sorted = SortOperator.of(() -> Places.after(place, rows), together, context);
    return new MappedSource(
        SortOperator.of(WindowOperator.of(sorted, window, context), back, context).open(),
        true,
        _ -> batch -> without(place, batch));
  }

  private static Batch without(int column, Batch batch) {
    return new Batch() {
      @Override
      public int size() {
        return batch.size();
      }

      @Override
      public Vector column(int index) {
        return batch.column(index < column ? index : index + 1);
      }
    };
  }

  /// The partitions' running states, until they outgrow their share of the memory.
  private final class Tally {
    private final Memory states;
    private final @Nullable KeyTable table;
    private final List<Accumulation> calls;
    private final Vector[] keys = new Vector[node.partition().size()];
    private final int[] ids = new int[Batch.CAPACITY];
    private final SlicedBatch slice;
    private final Vector partitions;
    private int count;
    private boolean outgrown;

    Tally(Memory memory) {
      states = keys.length == 0 ? memory.child() : memory.child(null);
      table =
          keys.length == 0
              ? null
              : new KeyTable(node.partition().stream().map(types::get).toList(), states);
      calls =
          node.calls().stream()
              .map(call -> new Accumulation(((WindowCall.Aggregated) call).call(), types, states))
              .toList();
      slice = new SlicedBatch(memory);
      partitions = new Vector(DataType.INTEGER, memory);
    }

    /// Returns each row's partition.
    Vector add(Batch chunk) {
      partitions.reset(chunk.size());
      for (int from = 0; from < chunk.size() && !outgrown; from += Batch.CAPACITY) {
        Batch batch = slice.slice(chunk, from, Math.min(Batch.CAPACITY, chunk.size() - from));
        if (table != null) {
          Arrays.setAll(keys, index -> batch.column(node.partition().get(index)));
          table.insert(keys, batch.size(), ids);
        }
        count = table == null ? 1 : table.size();
        for (Accumulation call : calls) {
          call.accumulator().grow(count);
          call.add(batch, ids, false);
        }
        MemorySegment.copy(
            ids, 0, partitions.values().segment(), ValueLayout.JAVA_INT, 4L * from, batch.size());
        // Without keys, sorting would be no help, and the states themselves go to disk.
        if (table != null
            && states.used() > 1 << 20
            && context.shouldSpillBefore(3 * states.used())) {
          outgrown = true;
          states.close();
        }
      }
      return partitions;
    }

    /// Each call's result for each partition, or null if they did not fit.
    Vector @Nullable [] finish(Memory memory) {
      if (outgrown) {
        return null;
      }
      Vector[] totals =
          Vector.allocate(node.calls().stream().map(call -> call.result().type()).toList(), memory);
      for (int index = 0; index < totals.length && count > 0; index++) {
        calls.get(index).seal(context);
        Vector some = new Vector(totals[index].type(), states);
        for (int from = 0; from < count; from += Batch.CAPACITY) {
          context.cancellation().check();
          calls.get(index).accumulator().finish(from, Math.min(Batch.CAPACITY, count - from), some);
          Copy.append(some, 0, some.size(), totals[index]);
        }
      }
      return totals;
    }
  }

  /// Kept rows, with their partitions' totals in place of its number.
  private final class Totalled extends LazyBatch {
    private final Vector[] totals;
    private final int[] ids = new int[Batch.CAPACITY];
    private Batch rows = Batch.of(0);

    Totalled(Vector[] totals, Memory memory) {
      super(memory);
      this.totals = totals;
    }

    Batch of(Batch kept) {
      rows = kept;
      MemorySegment partitions = kept.column(types.size()).values().segment();
      MemorySegment.copy(partitions, ValueLayout.JAVA_INT, 0, ids, 0, kept.size());
      restart(kept.size());
      return this;
    }

    @Override
    protected Vector compute(int index) {
      if (index < types.size()) {
        return rows.column(index);
      }
      Vector all = totals[index - types.size()];
      Vector out = scratch(index, all.type());
      Copy.gather(all, ids, size(), out);
      return out;
    }
  }
}
