package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.storage.arrow.ArrowField.Storage;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.StoredValues;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;

/// Numbers, times and truth values.
final class FixedColumn extends Column {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private final Buffer stored;

  FixedColumn(ArrowField field, BatchLayout.Node node, Context context) {
    super(field, node, context);
    this.stored = context.memory().buffer();
  }

  @Override
  void decode(long from, int count) {
    int width = field.width();
    if (field.storage() == Storage.NULL) {
      out.resetToNulls(count);
    } else if (field.storage() == Storage.BITS) {
      decodeBits(from, count);
    } else if (isStoredAsDelivered()) {
      region(1).read(from * width, (long) count * width, out.values());
      start(from, count);
    } else {
      region(1).read(from * width, (long) count * width, stored);
      start(from, count);
      try {
        convert(count);
      } catch (ArithmeticException failure) {
        throw new MalformedFileException(
            "column %s has a value beyond %s".formatted(field.name(), field.type()), failure);
      }
    }
  }

  private boolean isStoredAsDelivered() {
    return (field.storage() == Storage.SIGNED || field.storage() == Storage.FLOAT)
        && field.width() == out.layout().width()
        && field.factor() == 1
        && field.type().kind() != Kind.TIME;
  }

  private void decodeBits(long from, int count) {
    region(1).read(from >>> 3, count >>> 3, stored);
    start(from, count);
    Buffer bits = readBits(1, from, count);
    for (int row = 0; row < count; row++) {
      out.values().setByte(row, bits.getBit(row) ? 1 : 0);
    }
  }

  private void convert(int count) {
    Buffer values = out.values();
    if (field.storage() == Storage.DECIMAL) {
      convertDecimals(count);
      return;
    }
    if (field.type().kind() == Kind.STRUCT) {
      convertIntervals(count);
      return;
    }
    for (int row = 0; row < count; row++) {
      switch (out.layout()) {
        case FLOAT32 -> values.setFloat(row, Float.float16ToFloat((short) integer(stored, row, 2)));
        case INT32 -> values.setInt(row, Math.toIntExact(scaled(row)));
        case INT64 -> values.setLong(row, scaled(row));
        case INT128 -> {
          values.setLong(2L * row, stored.getLong(row));
          values.setLong(2L * row + 1, 0);
        }
        default -> throw new IllegalStateException(field.type() + " needs no conversion");
      }
    }
  }

  /// Months, days and nanoseconds, as a struct.
  private void convertIntervals(int count) {
    BitSet nulls = new BitSet();
    for (int row = 0; row < count; row++) {
      nulls.set(row, out.isNull(row));
    }
    out.clear();
    for (int row = 0; row < count; row++) {
      Values.append(
          out,
          nulls.get(row)
              ? null
              : List.of(
                  (long) stored.getInt(4L * row),
                  (long) stored.getInt(4L * row + 1),
                  stored.getLong(2L * row + 1)));
    }
  }

  private long scaled(int row) {
    if (out.isNull(row)) {
      return 0;
    }
    long value = integer(stored, row, field.width());
    long scaled =
        switch (field.storage()) {
          case UNSIGNED -> value & ~(-1L << (8 * field.width()));
          case DATE_MILLIS -> Math.floorDiv(value, MILLIS_PER_DAY);
          case DAYS_AND_MILLIS ->
              Math.multiplyExact((int) value * MILLIS_PER_DAY + (value >> 32), 1_000);
          default -> Math.multiplyExact(value, field.factor());
        };
    return field.type().kind() == Kind.TIME ? StoredValues.timeOfDay(scaled) : scaled;
  }

  /// Kernels rely on a decimal's precision to rule out overflow, so it is checked.
  private void convertDecimals(int count) {
    BigInteger limit = BigInteger.TEN.pow(field.type().precision());
    long limitHigh = limit.shiftRight(64).longValue();
    long limitLow = limit.longValue();
    int words = field.width() / 8;
    for (int row = 0; row < count; row++) {
      long first = (long) row * words;
      long low = words < 2 ? integer(stored, row, field.width()) : stored.getLong(first);
      long high = words < 2 ? low >> 63 : stored.getLong(first + 1);
      boolean fits =
          StoredValues.isBelow(high, low, limitHigh, limitLow)
              && (words < 4
                  || (stored.getLong(first + 2) == high >> 63
                      && stored.getLong(first + 3) == high >> 63));
      if (!fits && !out.isNull(row)) {
        throw new ArithmeticException("Too many digits");
      }
      if (out.layout() == Layout.INT64) {
        out.values().setLong(row, low);
      } else {
        out.values().setLong(2L * row, low);
        out.values().setLong(2L * row + 1, high);
      }
    }
  }
}
