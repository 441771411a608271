package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.scalar.OrderedBytes;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An aggregate that needs all of a group's values at once. It keeps every row, and sorts them by
/// group when sealed.
final class Gathering implements Accumulator {
  private final AggregateFunction function;
  private final List<SortKey> order;
  private final Memory memory;
  private final RowBuffer rows;
  private final Vector groupColumn;
  private final int groupIndex;
  private final Buffer ends;
  private Buffer sorted;
  private int groups;

  /// @param types those of the arguments, then of further columns that `order` refers to
  Gathering(AggregateFunction function, List<DataType> types, List<SortKey> order, Memory memory) {
    this.function = function;
    this.groupIndex = types.size();
    this.order =
        Stream.concat(Stream.of(new SortKey(groupIndex, false, false)), order.stream()).toList();
    this.memory = memory;
    this.rows =
        new RowBuffer(
            Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList(), true, memory);
    this.groupColumn = new Vector(DataType.INTEGER, memory);
    this.ends = memory.buffer();
    this.sorted = memory.buffer();
  }

  @Override
  public void grow(int wanted) {
    groups = Math.max(groups, wanted);
  }

  @Override
  public void add(Vector[] args, int[] groupOfRow, int count) {
    groupColumn.reset(count);
    MemorySegment.copy(
        groupOfRow, 0, groupColumn.values().segment(), ValueLayout.JAVA_INT, 0, count);
    Vector[] columns = Arrays.copyOf(args, groupIndex + 1);
    columns[groupIndex] = groupColumn;
    rows.append(Batch.of(count, columns));
  }

  @Override
  public void seal(Workers workers) {
    sorted.free();
    try (Memory scratch = memory.child()) {
      Vector[] columns = new Vector[groupIndex + 1];
      Arrays.setAll(columns, rows::column);
      for (SortKey key : order) {
        if (columns[key.column()].type().kind().isNested()) {
          columns[key.column()] = OrderedBytes.of(columns[key.column()], scratch);
        }
      }
      sorted = Sorting.permutation(Batch.of(rows.size(), columns), order, workers, memory);
    }
    ends.reset(4L * (groups + 1)).fill(0, 4L * (groups + 1), 0);
    Buffer groupOfRow = rows.column(groupIndex).values();
    for (int row = 0; row < rows.size(); row++) {
      long next = groupOfRow.getInt(row) + 1L;
      ends.setInt(next, ends.getInt(next) + 1);
    }
    for (long group = 1; group <= groups; group++) {
      ends.setInt(group, ends.getInt(group) + ends.getInt(group - 1));
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.clear();
    for (int group = from; group < from + count; group++) {
      int start = ends.getInt(group);
      int size = ends.getInt(group + 1L) - start;
      if (size == 0) {
        out.appendNull();
      } else {
        finishGroup(start, size, out);
      }
    }
    if (function == AggregateFunction.MODE || function == AggregateFunction.PERCENTILE_DISC) {
      Order.normalizeFloats(out, 0);
    }
  }

  private void finishGroup(int start, int size, Vector out) {
    Vector values = rows.column(0);
    switch (function) {
      case SINGLE_VALUE -> {
        if (size > 1) {
          throw new IsinglassException(
              ErrorCode.BAD_VALUE, "A subquery used as a value returned more than one row");
        }
        Copy.append(values, sorted.getInt(start), 1, out);
      }
      case PERCENTILE_CONT ->
          out.values().setDouble(out.extend(1), interpolate(start, fraction(start) * (size - 1)));
      case PERCENTILE_DISC -> {
        int place = Math.max(0, (int) Math.ceil(fraction(start) * size) - 1);
        Copy.append(values, sorted.getInt((long) start + place), 1, out);
      }
      case MODE -> Copy.append(values, commonest(start, start + size), 1, out);
      case STRING_AGG -> join(start, start + size, out);
      case ARRAY_AGG -> {
        List<@Nullable Object> items = new ArrayList<>(size);
        for (int i = start; i < start + size; i++) {
          items.add(Values.get(values, sorted.getInt(i)));
        }
        Values.append(out, items);
      }
      default -> throw new IllegalStateException(function + " gathers nothing");
    }
  }

  private double fraction(int start) {
    double fraction = rows.column(1).values().getDouble(sorted.getInt(start));
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IsinglassException(
          ErrorCode.ARITHMETIC, "A percentile must be between 0 and 1, not " + fraction);
    }
    return fraction;
  }

  private double interpolate(int start, double place) {
    Buffer values = rows.column(0).values();
    double below = values.getDouble(sorted.getInt(start + (long) Math.floor(place)));
    double above = values.getDouble(sorted.getInt(start + (long) Math.ceil(place)));
    double share = place - Math.floor(place);
    if (share == 0 || below == above) {
      return below + 0.0;
    }
    return Double.isFinite(above - below)
        ? below + (above - below) * share
        : below * (1 - share) + above * share;
  }

  /// The first of the longest runs of equal values.
  private int commonest(int from, int to) {
    Vector values = rows.column(0);
    int best = from;
    int bestLength = 0;
    for (int start = from, end = from + 1; end <= to; end++) {
      if (end == to
          || Order.compare(values, sorted.getInt(start), values, sorted.getInt(end)) != 0) {
        if (end - start > bestLength) {
          best = start;
          bestLength = end - start;
        }
        start = end;
      }
    }
    return sorted.getInt(best);
  }

  private void join(int from, int to, Vector out) {
    out.appendUninitialised(0);
    for (int i = from; i < to; i++) {
      int row = sorted.getInt(i);
      if (i > from && !rows.column(1).isNull(row)) {
        lengthenLast(out, rows.column(1), row);
      }
      lengthenLast(out, rows.column(0), row);
    }
  }

  private static void lengthenLast(Vector out, Vector strings, int row) {
    int end = out.values().getInt(out.size());
    int length = strings.end(row) - strings.start(row);
    Bytes.copy(
        strings.text(), strings.start(row), out.ensureBytes((long) end + length), end, length);
    out.values().setInt(out.size(), end + length);
  }
}
