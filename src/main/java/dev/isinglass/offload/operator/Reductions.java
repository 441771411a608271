package dev.isinglass.offload.operator;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.isinglass.column.Copy;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.ExactTotals;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Groups;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Runs the reductions that the calls need, counting each set of present rows once.
final class Reductions {
  /// Appends one group's result.
  @FunctionalInterface
  interface Finisher {
    void append(long group, Vector out);
  }

  /// The words of a string that the device compares. The host settles the ties that they leave.
  private static final int MOST_ROUNDS = 4;

  private final Groups groups;
  private final DeviceWork work;
  private final Map<Optional<Vector>, MemorySegment> counts = new HashMap<>();

  Reductions(Groups groups, DeviceWork work) {
    this.groups = groups;
    this.work = work;
  }

  Finisher of(AggregateFunction function, @Nullable Vector arg) throws DeviceException {
    MemorySegment present = count(arg);
    if (arg == null || function == GeneralAggregates.COUNT) {
      return (group, out) ->
          out.values().setLong(out.extend(1), present.getAtIndex(JAVA_LONG, group));
    }
    Finisher value =
        function == GeneralAggregates.MIN || function == GeneralAggregates.MAX
            ? extreme(function == GeneralAggregates.MIN ? Reduction.MIN : Reduction.MAX, arg)
            : total(function, arg, present);
    return (group, out) -> {
      if (present.getAtIndex(JAVA_LONG, group) == 0) {
        out.appendNull();
      } else {
        value.append(group, out);
      }
    };
  }

  private MemorySegment count(@Nullable Vector arg) throws DeviceException {
    Optional<Vector> nulls = Optional.ofNullable(arg).filter(Vector::mayHaveNulls);
    MemorySegment result = counts.get(nulls);
    if (result == null) {
      result = reduce(Reduction.COUNT, null, arg);
      counts.put(nulls, result);
    }
    return result;
  }

  private Finisher extreme(Reduction reduction, Vector arg) throws DeviceException {
    MemorySegment words = work.input(8L * arg.size());
    if (!ValueWords.isSingle(arg.type())) {
      MemorySegment rows = rowsOfExtremes(reduction, arg, words);
      return (group, out) -> Copy.append(arg, rows.getAtIndex(JAVA_INT, group), 1, out);
    }
    ValueWords.write(arg, 0, 0, words, work.workers());
    MemorySegment best = reduce(reduction, words, arg);
    return (group, out) -> Order.appendWord(out, best.getAtIndex(JAVA_LONG, group));
  }

  /// A row of each group that holds its extreme, for values of several words. Each round reduces
  /// one word, over the rows that have equalled their group's best in all earlier words.
  private MemorySegment rowsOfExtremes(Reduction reduction, Vector arg, MemorySegment words)
      throws DeviceException {
    long bitmapBytes = 8L * Vector.words(arg.size());
    MemorySegment contenders = work.input(bitmapBytes).fill((byte) -1);
    if (arg.mayHaveNulls()) {
      MemorySegment.copy(arg.validity().segment(), 0, contenders, 0, bitmapBytes);
    }
    MemorySegment best = work.input(8L * groups.count());
    int levels = ValueWords.levels(arg);
    for (int level = 0; level < Math.min(levels, MOST_ROUNDS); level++) {
      ValueWords.write(arg, level, 0, words, work.workers());
      reduce(reduction, words, contenders, best);
      work.workers()
          .forEachRange(
              arg.size(), () -> (from, count) -> dropBeaten(contenders, words, best, from, count));
    }
    int direction = reduction == Reduction.MAX ? 1 : -1;
    return winners(contenders, arg, levels > MOST_ROUNDS ? direction : 0);
  }

  private void dropBeaten(
      MemorySegment contenders, MemorySegment words, MemorySegment best, int from, int count) {
    for (int first = from; first < from + count; first += Long.SIZE) {
      long kept = 0;
      for (long bits = bitsAt(contenders, first); bits != 0; bits &= bits - 1) {
        int row = first + Long.numberOfTrailingZeros(bits);
        if (words.getAtIndex(JAVA_LONG, row) == best.getAtIndex(JAVA_LONG, groupOf(row))) {
          kept |= Long.lowestOneBit(bits);
        }
      }
      contenders.setAtIndex(JAVA_LONG, first / Long.SIZE, kept);
    }
  }

  /// @param direction 1 for the greatest, -1 for the least, 0 if a group's contenders are equal
  private MemorySegment winners(MemorySegment contenders, Vector arg, int direction)
      throws DeviceException {
    MemorySegment rows = work.output(4L * groups.count()).fill((byte) -1);
    for (int first = 0; first < arg.size(); first += Long.SIZE) {
      work.checkpoint();
      for (long bits = bitsAt(contenders, first); bits != 0; bits &= bits - 1) {
        int row = first + Long.numberOfTrailingZeros(bits);
        int held = rows.getAtIndex(JAVA_INT, groupOf(row));
        if (held < 0 || (direction != 0 && Order.compare(arg, row, arg, held) * direction > 0)) {
          rows.setAtIndex(JAVA_INT, groupOf(row), row);
        }
      }
    }
    return rows;
  }

  /// The bits of the 64 rows from `first` on, without those past the last row.
  private long bitsAt(MemorySegment bitmap, int first) {
    long bits = bitmap.getAtIndex(JAVA_LONG, first / Long.SIZE);
    return groups.rows() - first >= Long.SIZE ? bits : bits & ~(-1L << (groups.rows() - first));
  }

  private int groupOf(int row) {
    return groups.ids().getAtIndex(JAVA_INT, row);
  }

  private Finisher total(AggregateFunction function, Vector arg, MemorySegment present)
      throws DeviceException {
    boolean average = function == GeneralAggregates.AVG;
    if (arg.type().kind().isFloat()) {
      MemorySegment sums = reduce(Reduction.SUM_DOUBLE, work.widened(arg), arg);
      return (group, out) ->
          out.values()
              .setDouble(
                  out.extend(1),
                  sums.getAtIndex(JAVA_DOUBLE, group)
                      / (average ? present.getAtIndex(JAVA_LONG, group) : 1));
    }
    MemorySegment sums = reduce(Reduction.SUM_LONG, work.widened(arg), arg);
    int scale = arg.type().scale();
    return (group, out) -> {
      long low = sums.getAtIndex(JAVA_LONG, 2 * group);
      long high = sums.getAtIndex(JAVA_LONG, 2 * group + 1);
      long count = present.getAtIndex(JAVA_LONG, group);
      if (high == low >> 63) {
        ExactTotals.append(low, count, scale, average, out);
      } else {
        ExactTotals.append(Values.wide(high, low), count, scale, average, out);
      }
    };
  }

  private MemorySegment reduce(
      Reduction reduction, @Nullable MemorySegment values, @Nullable Vector arg)
      throws DeviceException {
    MemorySegment validity = arg == null ? null : work.validity(arg);
    MemorySegment results = work.output((long) reduction.resultBytes() * groups.count());
    reduce(reduction, values, validity, results);
    return results;
  }

  private void reduce(
      Reduction reduction,
      @Nullable MemorySegment values,
      @Nullable MemorySegment validity,
      MemorySegment results)
      throws DeviceException {
    work.run(
        Kernel.REDUCE,
        groups.rows(),
        groups.count(),
        device -> device.reduce(reduction, groups, values, validity, results));
  }
}
