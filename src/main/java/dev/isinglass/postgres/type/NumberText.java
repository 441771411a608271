package dev.isinglass.postgres.type;

import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;
import java.util.stream.LongStream;

/// Writes numbers as PostgreSQL does. An instance writes floats, each
/// in the fewest digits that read back as it.
final class NumberText implements CellWriter {
  private static final long[] POWERS = LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  /// From this many digits before the point, PostgreSQL uses an exponent.
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;
  private static final int MOST_LEADING_ZEROS = 4;

  private final ShortestDecimal shortest = new ShortestDecimal();

  static void integer(long value, BackendBuffer out) {
    if (value < 0) {
      out.put('-');
    }
    long negative = value < 0 ? value : -value;
    out.digitsOfNegative(negative, digitCount(negative));
  }

  /// @param scale not negative
  static void decimal(long unscaled, int scale, BackendBuffer out) {
    if (unscaled < 0) {
      out.put('-');
    }
    long negative = unscaled < 0 ? unscaled : -unscaled;
    out.digitsOfNegative(negative, Math.max(digitCount(negative), scale + 1));
    if (scale > 0) {
      out.insertPoint(scale);
    }
  }

  /// Of a number that is not positive.
  static int digitCount(long negative) {
    // 1,233 / 2^12 is log10(2).
    int least = ((Long.SIZE - Long.numberOfLeadingZeros(-negative)) * 1233) >> 12;
    return least < POWERS.length && negative <= -POWERS[least] ? least + 1 : Math.max(least, 1);
  }

  @Override
  public void write(Vector column, int row, BackendBuffer out) {
    boolean single = column.layout() == Layout.FLOAT32;
    double value = single ? column.values().getFloat(row) : column.values().getDouble(row);
    if (!Double.isFinite(value)) {
      out.utf8(Double.toString(value));
      return;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.put('-');
    }
    if (value == 0) {
      out.put('0');
    } else {
      shortest.find(Math.abs(value), single);
      spell(shortest.digits, shortest.scale, single ? REAL_DIGITS : DOUBLE_DIGITS, out);
    }
  }

  private static void spell(long digits, int scale, int mostWholeDigits, BackendBuffer out) {
    int count = digitCount(-digits);
    int exponent = count - scale - 1;
    if (exponent < -MOST_LEADING_ZEROS || exponent >= mostWholeDigits) {
      decimal(digits, count - 1, out);
      long negative = -Math.abs(exponent);
      out.put('e').put(exponent < 0 ? '-' : '+');
      out.digitsOfNegative(negative, Math.max(2, digitCount(negative)));
    } else if (scale < 0) {
      integer(digits * POWERS[-scale], out);
    } else {
      decimal(digits, scale, out);
    }
  }
}
