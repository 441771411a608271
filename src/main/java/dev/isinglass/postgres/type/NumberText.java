package dev.isinglass.postgres.type;

import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;
import java.util.stream.LongStream;

/// Writes numbers as PostgreSQL does, and makes no object for one. An instance writes floats, each
/// in the fewest digits that read back as it.
final class NumberText implements CellWriter {
  private static final long[] POWERS = LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  /// From this many digits before the point, PostgreSQL uses an exponent.
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;
  private static final int MOST_LEADING_ZEROS = 4;

  private final StringBuilder java = new StringBuilder();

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
    long whole = scale < POWERS.length ? negative / POWERS[scale] : 0;
    out.digitsOfNegative(whole, digitCount(whole));
    if (scale > 0) {
      out.put('.').digitsOfNegative(negative, scale);
    }
  }

  /// Of a number that is not positive.
  static int digitCount(long negative) {
    int count = 1;
    while (count < POWERS.length && negative <= -POWERS[count]) {
      count++;
    }
    return count;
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
    java.setLength(0);
    if (single) {
      java.append((float) Math.abs(value));
    } else {
      java.append(Math.abs(value));
    }
    respell(single ? REAL_DIGITS : DOUBLE_DIGITS, out);
  }

  /// Java has found the digits, and written them as `12.5` or `1.25E-7`.
  private void respell(int mostWholeDigits, BackendBuffer out) {
    long digits = 0;
    int point = 0;
    int at = 0;
    for (char next; at < java.length() && (next = java.charAt(at)) != 'E'; at++) {
      if (next == '.') {
        point = at;
      } else {
        digits = digits * 10 + next - '0';
      }
    }
    int scale = at - point - 1;
    if (at < java.length()) {
      scale -= Integer.parseInt(java, at + 1, java.length(), 10);
    }
    if (digits == 0) {
      out.put('0');
      return;
    }
    for (; digits % 10 == 0; digits /= 10) {
      scale--;
    }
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
