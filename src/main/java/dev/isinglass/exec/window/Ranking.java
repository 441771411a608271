package dev.isinglass.exec.window;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.physical.WindowCall;

/// The functions of a row's place in its partition.
final class Ranking implements WindowFunction {
  private final WindowCall.Positional call;
  private final Partitions held;
  private final Vector out;

  Ranking(WindowCall.Positional call, Partitions held) {
    this.call = call;
    this.held = held;
    this.out = new Vector(call.result().type(), held.memory());
  }

  @Override
  public Vector compute(int from, int count) {
    out.reset(count);
    Buffer values = out.values();
    for (int i = 0; i < count; i++) {
      int row = from + i;
      int start = held.start(row);
      int group = held.group(row);
      switch (call.function()) {
        case ROW_NUMBER -> values.setLong(i, row - start + 1L);
        case RANK -> values.setLong(i, held.firstRow(group) - start + 1L);
        case DENSE_RANK -> values.setLong(i, group - held.group(start) + 1L);
        case PERCENT_RANK ->
            values.setDouble(
                i,
                (double) (held.firstRow(group) - start) / Math.max(1, held.end(row) - start - 1));
        case CUME_DIST ->
            values.setDouble(
                i, (double) (held.firstRow(group + 1) - start) / (held.end(row) - start));
        default -> tile(i, start, row - start, held.end(row) - start);
      }
    }
    return out;
  }

  /// The larger tiles come first. As in PostgreSQL, the partition's first row says how many.
  private void tile(int at, int start, int place, int size) {
    Vector counts = held.rows().column(call.args().getFirst());
    if (counts.isNull(start)) {
      out.setNull(at);
      return;
    }
    long tiles = counts.values().getLong(start);
    if (tiles <= 0) {
      throw new IsinglassException(
          ErrorCode.BAD_VALUE, "ntile needs a positive number, not " + tiles);
    }
    long small = size / tiles;
    long inLarge = size % tiles * (small + 1);
    out.values()
        .setLong(
            at,
            1 + (place < inLarge ? place / (small + 1) : size % tiles + (place - inLarge) / small));
  }
}
