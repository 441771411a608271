package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import java.util.ArrayList;
import java.util.List;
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
    boolean placed = hasPlace(call);
    if (placed) {
      order.add(new SortKey(taken.size() - 1, false, false));
    }
    if (gathers(call.function()) || call.function() == AggregateFunction.FIRST) {
      for (SortKey key : call.order()) {
        order.add(new SortKey(taken.size(), key.descending(), key.nullsFirst()));
        taken.add(key.column());
      }
    }
    List<DataType> types = taken.stream().map(inputTypes::get).toList();
    this.accumulator = accumulator(call.function(), types, order, memory);
    this.distinct = call.distinct() ? new DistinctRows(call.args(), inputTypes, memory) : null;
    this.columns =
        call.function() == AggregateFunction.COUNT
            ? new int[0]
            : taken.stream().mapToInt(Integer::intValue).toArray();
    this.args = new Vector[columns.length];
    this.picked = new SelectedBatch(memory);
    int strict =
        switch (call.function()) {
          case ARRAY_AGG, SINGLE_VALUE, FIRST -> 0;
          case STRING_AGG -> 1;
          default -> call.args().size();
        };
    this.mustBePresent =
        IntStream.range(0, call.args().size())
            .filter(index -> index < strict || (placed && index == call.args().size() - 1))
            .map(call.args()::get)
            .toArray();
  }

  /// Whether the last argument is the row's place; see [AggregateFunction].
  private static boolean hasPlace(AggregateCall call) {
    return switch (call.function()) {
      case ARRAY_AGG, FIRST, MODE -> call.args().size() > 1;
      case STRING_AGG, PERCENTILE_CONT, PERCENTILE_DISC -> call.args().size() > 2;
      default -> false;
    };
  }

  /// Whether workers can each run the call on their own rows and combine the states afterwards.
  public static boolean isMergeable(AggregateCall call) {
    return !call.distinct() && !gathers(call.function());
  }

  /// Whether the result shows the order in which the rows came.
  static boolean dependsOnOrder(AggregateCall call) {
    return call.function() == AggregateFunction.ARRAY_AGG
        || call.function() == AggregateFunction.STRING_AGG;
  }

  public Accumulator accumulator() {
    return accumulator;
  }

  /// Takes a batch, row `i` into group `groupOfRow[i]`; the accumulator has room for those groups.
  ///
  /// @param oneGroup whether `groupOfRow` is all zeros
  public void add(Batch batch, int[] groupOfRow, boolean oneGroup) {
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

  private static boolean gathers(AggregateFunction function) {
    return switch (function) {
      case SINGLE_VALUE, PERCENTILE_CONT, PERCENTILE_DISC, MODE, STRING_AGG, ARRAY_AGG -> true;
      default -> false;
    };
  }

  private static Accumulator accumulator(
      AggregateFunction function, List<DataType> types, List<SortKey> order, Memory memory) {
    boolean average = function == AggregateFunction.AVG;
    return switch (function) {
      case COUNT -> new Count(memory);
      case SUM, AVG ->
          types.getFirst().kind().isFloat()
              ? new FloatSum(average, memory)
              : new ExactSum(types.getFirst(), average, memory);
      case MIN, BOOL_AND -> extreme(types.getFirst(), false, memory);
      case MAX, BOOL_OR -> extreme(types.getFirst(), true, memory);
      // The least is as good as any, and is the same whichever worker saw what.
      case ANY_VALUE -> extreme(types.getFirst(), false, memory);
      case FIRST ->
          new PickedValue(
              types, Stream.concat(order.stream(), Stream.of(BY_VALUE)).toList(), memory);
      case BIT_AND -> new BitFold((a, b) -> a & b, memory);
      case BIT_OR -> new BitFold((a, b) -> a | b, memory);
      case BIT_XOR -> new BitFold((a, b) -> a ^ b, memory);
      case VAR_POP,
          VAR_SAMP,
          STDDEV_POP,
          STDDEV_SAMP,
          COVAR_POP,
          COVAR_SAMP,
          CORR,
          REGR_SLOPE,
          REGR_INTERCEPT,
          REGR_R2,
          REGR_AVGX,
          REGR_AVGY,
          REGR_SXX,
          REGR_SYY,
          REGR_SXY ->
          new Moments(function, memory);
      case PERCENTILE_CONT, PERCENTILE_DISC, MODE ->
          new Gathering(function, types, order.isEmpty() ? List.of(BY_VALUE) : order, memory);
      case SINGLE_VALUE, STRING_AGG, ARRAY_AGG -> new Gathering(function, types, order, memory);
    };
  }

  private static Accumulator extreme(DataType type, boolean greatest, Memory memory) {
    return type.layout().isFixed() && type.layout().width() <= 8
        ? new WordExtreme(greatest, memory)
        : new PickedValue(List.of(type), List.of(new SortKey(0, greatest, false)), memory);
  }
}
