package dev.isinglass.expr.number;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import java.math.BigInteger;
import java.util.stream.IntStream;

/// A signed 128-bit integer that is worked on in place, so that a loop allocates nothing. A method
/// that returns false has overflowed, and left the value undefined.
public final class Int128 {
  public static final int LONGEST_POWER = DataType.MAX_SHORT_DECIMAL_DIGITS;

  private static final long LOW_HALF = 0xFFFF_FFFFL;
  private static final long[] POWER_LOWS = powerWords(0);
  private static final long[] POWER_HIGHS = powerWords(Long.SIZE);

  private long high;
  private long low;

  /// 10 to a power of at most [#LONGEST_POWER].
  public static long powerOfTen(int digits) {
    return POWER_LOWS[digits];
  }

  /// Takes an integer, or a decimal's unscaled value.
  void load(Vector source, int row) {
    Buffer values = source.values();
    if (source.layout() == Layout.INT128) {
      low = values.getLong(2L * row);
      high = values.getLong(2L * row + 1);
    } else {
      low = Integers.get(source, row);
      high = low >> 63;
    }
  }

  /// Writes the value, and says whether the decimal type has room for it.
  boolean store(Vector target, int row) {
    if (target.layout() == Layout.INT128) {
      target.values().setLong(2L * row, low);
      target.values().setLong(2L * row + 1, high);
    } else {
      target.values().setLong(row, low);
    }
    negateIf(high < 0);
    int digits = target.type().precision();
    return high == POWER_HIGHS[digits]
        ? Long.compareUnsigned(low, POWER_LOWS[digits]) < 0
        : Long.compareUnsigned(high, POWER_HIGHS[digits]) < 0;
  }

  boolean isLong() {
    return high == low >> 63;
  }

  long low() {
    return low;
  }

  void negateIf(boolean condition) {
    if (condition) {
      low = -low;
      high = low == 0 ? -high : ~high;
    }
  }

  boolean add(Int128 other) {
    long sumLow = low + other.low;
    long carry = ((low & other.low) | ((low | other.low) & ~sumLow)) >>> 63;
    long sumHigh = high + other.high + carry;
    boolean fits = ((high ^ sumHigh) & (other.high ^ sumHigh)) >= 0;
    low = sumLow;
    high = sumHigh;
    return fits;
  }

  boolean multiply(long factor) {
    if (isLong()) {
      high = Math.multiplyHigh(low, factor);
      low *= factor;
      return true;
    }
    boolean negative = (high ^ factor) < 0;
    negateIf(high < 0);
    long size = factor < 0 ? -factor : factor;
    long middle = high * size;
    boolean fits = Math.unsignedMultiplyHigh(high, size) == 0 && middle >= 0;
    high = middle + Math.unsignedMultiplyHigh(low, size);
    low *= size;
    fits &= high >= 0;
    negateIf(negative);
    return fits;
  }

  /// Multiplies by a power of ten, or divides by one and rounds.
  boolean rescale(int digits) {
    if (digits < 0) {
      return -digits <= LONGEST_POWER && divide(powerOfTen(-digits));
    }
    boolean fits = true;
    for (int left = digits; left > 0; left -= LONGEST_POWER) {
      fits &= multiply(powerOfTen(Math.min(left, LONGEST_POWER)));
    }
    return fits;
  }

  /// Rounds half away from zero. False for a zero divisor too.
  boolean divide(long divisor) {
    boolean negative = (high ^ divisor) < 0;
    negateIf(high < 0);
    long size = divisor < 0 ? -divisor : divisor;
    if (size <= 0 || high < 0) {
      return false;
    }
    long quotient =
        high == 0 ? Long.divideUnsigned(low, size) : divideWords(high % size, low, size);
    long remainder = low - quotient * size;
    high = high == 0 ? 0 : high / size;
    low = quotient;
    if (remainder >= size - remainder && ++low == 0) {
      high++;
    }
    negateIf(negative);
    return true;
  }

  /// Long division in base 2^32 of two words, of which the upper is less than the divisor.
  private static long divideWords(long upper, long lower, long divisor) {
    int shift = Long.numberOfLeadingZeros(divisor);
    long normal = divisor << shift;
    long top = upper << shift | lower >>> (Long.SIZE - shift);
    long rest = lower << shift;
    long first = quotientDigit(top, rest >>> 32, normal);
    long remainder = (top << 32 | rest >>> 32) - first * normal;
    return first << 32 | quotientDigit(remainder, rest & LOW_HALF, normal);
  }

  /// The estimate from the divisor's upper half is at most two too large.
  private static long quotientDigit(long top, long nextDigit, long divisor) {
    long upper = divisor >>> 32;
    long digit = Long.divideUnsigned(top, upper);
    long remainder = top - digit * upper;
    while (remainder <= LOW_HALF
        && (digit > LOW_HALF
            || Long.compareUnsigned(digit * (divisor & LOW_HALF), remainder << 32 | nextDigit)
                > 0)) {
      digit--;
      remainder += upper;
    }
    return digit;
  }

  private static long[] powerWords(int shift) {
    return IntStream.rangeClosed(0, DataType.MAX_DECIMAL_DIGITS)
        .mapToLong(digits -> BigInteger.TEN.pow(digits).shiftRight(shift).longValue())
        .toArray();
  }
}
