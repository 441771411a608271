package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.physical.WindowCall;

/// The functions that fetch another row's value: `lag`, `lead`, `first_value`, `last_value` and
/// `nth_value`. Each takes constant time, with `IGNORE NULLS` too.
final class Navigation implements WindowFunction {
  private static final int NULL = -1;
  private static final int DEFAULT = -2;

  private final WindowCall.Positional call;
  private final Partitions held;
  private final FrameRows frame;
  private final Vector values;
  private final Vector out;
  private final int[] sources = new int[Batch.CAPACITY];
  private final int[] scratch = new int[Batch.CAPACITY];

  /// Whether NULLs do not count. The two buffers then number the rows that do, both ways.
  private final boolean skipping;
  private final Buffer countedBefore;
  private final Buffer countedRows;

  Navigation(WindowCall.Positional call, Partitions held) {
    this.call = call;
    this.held = held;
    this.frame = new FrameRows(call.frame(), held);
    this.values = argument(0);
    this.out = new Vector(call.result().type(), held.memory());
    this.skipping = call.ignoreNulls() && values.mayHaveNulls();
    int size = skipping ? held.completeRows() : 0;
    this.countedBefore = held.memory().buffer(4L * (size + 1));
    this.countedRows = held.memory().buffer(4L * size);
    int counted = 0;
    for (int row = 0; row < size; row++) {
      countedBefore.setInt(row, counted);
      countedRows.setInt(counted, row);
      counted += values.isNull(row) ? 0 : 1;
    }
    countedBefore.setInt(size, counted);
  }

  @Override
  public Vector compute(int from, int count) {
    for (int i = 0; i < count; i++) {
      sources[i] = source(from + i);
    }
    if (call.args().size() < 3) {
      Copy.gatherOrNull(values, sources, count, out, scratch);
      return out;
    }
    out.clear();
    for (int i = 0; i < count; i++) {
      switch (sources[i]) {
        case NULL -> out.appendNull();
        case DEFAULT -> Copy.append(argument(2), from + i, 1, out);
        default -> Copy.append(values, sources, i, 1, out);
      }
    }
    return out;
  }

  private int source(int row) {
    Vector numbers = call.args().size() > 1 ? argument(1) : null;
    if (numbers != null && numbers.isNull(row)) {
      return NULL;
    }
    long number =
        numbers == null
            ? 1
            : Math.clamp(numbers.values().getLong(row), -Integer.MAX_VALUE, Integer.MAX_VALUE);
    return switch (call.function()) {
      case LAG -> shifted(row, -number);
      case LEAD -> shifted(row, number);
      case LAST_VALUE -> last(row);
      default -> nth(row, number);
    };
  }

  private int shifted(int row, long distance) {
    if (distance == 0) {
      return row;
    }
    long place = distance < 0 ? place(row) + distance : place(row + 1) + distance - 1;
    return place >= place(held.start(row)) && place < place(held.end(row)) ? rowAt(place) : DEFAULT;
  }

  private int nth(int row, long number) {
    if (number <= 0) {
      throw new IsinglassException(
          ErrorCode.BAD_VALUE, "nth_value counts from 1, not from " + number);
    }
    frame.moveTo(row);
    long skipped = number - 1;
    for (int range = 0; range < frame.ranges(); range++) {
      long place = place(frame.start(range)) + skipped;
      skipped = place - place(frame.end(range));
      if (skipped < 0) {
        return rowAt(place);
      }
    }
    return NULL;
  }

  private int last(int row) {
    frame.moveTo(row);
    for (int range = frame.ranges() - 1; range >= 0; range--) {
      if (place(frame.end(range)) > place(frame.start(range))) {
        return rowAt(place(frame.end(range)) - 1L);
      }
    }
    return NULL;
  }

  /// How many of the rows before this one count.
  private int place(int row) {
    return skipping ? countedBefore.getInt(row) : row;
  }

  private int rowAt(long place) {
    return skipping ? countedRows.getInt(place) : (int) place;
  }

  private Vector argument(int index) {
    return held.rows().column(call.args().get(index));
  }
}
