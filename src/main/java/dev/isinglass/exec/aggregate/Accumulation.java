package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.AggregateFunction.Method;
import dev.isinglass.expr.aggregate.AggregateFunction.OrderUse;
import dev.isinglass.expr.aggregate.GatheredRows;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.RankedValues;
import dev.isinglass.expr.aggregate.RowsByGroup;
import dev.isinglass.expr.aggregate.WordExtreme;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One aggregate call at work: picks the rows that count, by FILTER, NULLs and DISTINCT, and hands
/// them to the function's [Accumulator]. For one worker.
public final class Accumulation {
  private static final SortKey BY_VALUE = new SortKey(0, false, false);

  private final AggregateCall call;
  private final Accumulator accumulator;

  /// The input columns that the accumulator takes: the arguments, then the call's order.
  private final int[] columns;

  /// The input columns in which a NULL leaves the row out.
  private final int[] mustBePresent;

  private final Vector[] args;
  private final SelectedBatch picked;
  private final int[] rows = new int[Batch.CAPACITY];
  private final int[] groups = new int[Batch.CAPACITY];
  private final @Nullable DistinctRows distinct;

  public Accumulation(AggregateCall call, List<DataType> inputTypes, Memory memory) {
    this.call = call;
    List<Integer> taken = new ArrayList<>(call.args());
    List<SortKey> order = new ArrayList<>();
    AggregateFunction function = call.function();
    boolean placed = function.hasPlace(call.args().size());
    if (placed) {
      order.add(new SortKey(taken.size() - 1, false, false));
    }
    if (function.orderUse() != OrderUse.IGNORED) {
      for (SortKey key : call.order()) {
        order.add(new SortKey(taken.size(), key.descending(), key.nullsFirst()));
        taken.add(key.column());
      }
    }
    List<DataType> types = taken.stream().map(inputTypes::get).toList();
    this.accumulator = accumulator(call, types, order, memory);
    this.distinct = call.distinct() ? new DistinctRows(call.args(), inputTypes, memory) : null;
    this.columns =
        function == GeneralAggregates.COUNT
            ? new int[0]
            : taken.stream().mapToInt(Integer::intValue).toArray();
    this.args = new Vector[columns.length];
    this.picked = new SelectedBatch(memory);

    this.mustBePresent =
        IntStream.range(0, call.args().size())
            .filter(
                index -> function.skipsNulls(index) || (placed && index == call.args().size() - 1))
            .map(call.args()::get)
            .toArray();
  }

  /// Whether the call has a small state, which can be combined with any other.
  public static boolean isMergeable(AggregateCall call) {
    Method method = call.function().method();
    return !call.distinct()
        && !(method instanceof Method.Gathered || method instanceof Method.Ranked);
  }

  /// Whether workers can each run the call on their own rows and put the states together
  /// afterwards.
  static boolean isPartial(AggregateCall call, List<DataType> inputTypes) {
    return isMergeable(call)
        || (!call.distinct()
            && call.function().method() instanceof Method.Ranked
            && fitsWord(inputTypes.get(call.args().getFirst())));
  }

  /// Whether the result shows the order in which the rows came.
  static boolean dependsOnOrder(AggregateCall call) {
    return call.function().orderUse() == OrderUse.SHOWN;
  }

  public Accumulator accumulator() {
    return accumulator;
  }

  /// Called after the last row, and before the accumulator is asked for results.
  public void seal(Workers workers) {
    if (accumulator instanceof Gathering gathering) {
      gathering.seal(workers);
    } else if (accumulator instanceof Percentile percentile) {
      percentile.arrange();
    }
  }

  /// Takes a batch, row `i` into group `groupOfRow[i]`; the accumulator has room for those groups.
  ///
  /// @param oneGroup whether `groupOfRow` is all zeros
  public void add(Batch batch, int[] groupOfRow, boolean oneGroup) {
    add(batch, groupOfRow, oneGroup, null);
  }

  /// The same, perhaps with the batch's rows `arranged` by group.
  void add(Batch batch, int[] groupOfRow, boolean oneGroup, @Nullable RowsByGroup arranged) {
    int count = pick(batch, groupOfRow);
    if (count == 0) {
      return;
    }
    boolean all = count == batch.size();
    for (int i = 0; !all && i < count; i++) {
      groups[i] = groupOfRow[rows[i]];
    }
    Batch source = all ? batch : picked.select(batch, rows, count);
    for (int index = 0; index < columns.length; index++) {
      args[index] = source.column(columns[index]);
    }
    if (oneGroup) {
      accumulator.addToFirst(args, groupOfRow, count);
    } else if (all && arranged != null) {
      accumulator.addByGroup(args, groupOfRow, count, arranged);
    } else {
      accumulator.add(args, all ? groupOfRow : groups, count);
    }
  }

  /// Counts the rows to take, and lists them in `rows` unless they are all.
  private int pick(Batch batch, int[] groupOfRow) {
    boolean choosy = call.filter() >= 0 || distinct != null;
    for (int index = 0; index < mustBePresent.length && !choosy; index++) {
      choosy = batch.column(mustBePresent[index]).mayHaveNulls();
    }
    int count = batch.size();
    if (!choosy) {
      return count;
    }
    for (int row = 0; row < count; row++) {
      rows[row] = row;
    }
    if (call.filter() >= 0) {
      count =
          keepTrue(batch.column(call.filter()), keepPresent(batch.column(call.filter()), count));
    }
    for (int column : mustBePresent) {
      count = keepPresent(batch.column(column), count);
    }
    return distinct == null ? count : distinct.keepNew(batch, groupOfRow, rows, count);
  }

  private int keepPresent(Vector column, int count) {
    if (!column.mayHaveNulls()) {
      return count;
    }
    Buffer present = column.validity();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (int) (present.getLong(row >>> 6) >>> row) & 1;
    }
    return kept;
  }

  private int keepTrue(Vector flags, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += flags.values().getByte(row);
    }
    return kept;
  }

  private static Accumulator accumulator(
      AggregateCall call, List<DataType> types, List<SortKey> order, Memory memory) {
    AggregateFunction function = call.function();
    return switch (function.method()) {
      case Method.Folded folded -> folded.state().apply(types, memory);
      case Method.Extreme(boolean greatest) -> extreme(types.getFirst(), greatest, memory);
      case Method.First _ ->
          new PickedValue(
              types, Stream.concat(order.stream(), Stream.of(BY_VALUE)).toList(), memory);
      case Method.Ranked ranked
          when fitsWord(types.getFirst()) && !function.hasPlace(call.args().size()) ->
          new Percentile(
              ranked.appendResult(), order.stream().anyMatch(SortKey::descending), memory);
      case Method.Ranked ranked ->
          gathering(
              function,
              (rows, out) -> ranked.appendResult().accept(RankedValues.of(rows), out),
              types,
              order,
              memory);
      case Method.Gathered gathered ->
          gathering(function, gathered.appendResult(), types, order, memory);
    };
  }

  private static Accumulator gathering(
      AggregateFunction function,
      BiConsumer<GatheredRows, Vector> appendResult,
      List<DataType> types,
      List<SortKey> order,
      Memory memory) {
    boolean ofValue = function.orderUse() == OrderUse.OF_VALUE;
    return new Gathering(
        appendResult,
        types,
        order.isEmpty() && ofValue ? List.of(BY_VALUE) : order,
        ofValue,
        memory);
  }

  private static boolean fitsWord(DataType type) {
    return type.layout().isFixed() && type.layout().width() <= 8;
  }

  private static Accumulator extreme(DataType type, boolean greatest, Memory memory) {
    return fitsWord(type)
        ? new WordExtreme(greatest, memory)
        : new PickedValue(List.of(type), List.of(new SortKey(0, greatest, false)), memory);
  }
}
