package dev.isinglass.postgres.type;

import java.math.BigDecimal;
import java.util.stream.LongStream;

/// Finds the decimal with the fewest digits that reads back as a float, and the nearest of those.
///
/// The JDK gives it only as a string, which took most of the time of a result in text. For the
/// magnitudes that measurements have, 128-bit integers find it exactly; the JDK does the rest.
final class ShortestDecimal {
  private static final long[] FIVES = LongStream.iterate(1, n -> n * 5).limit(28).toArray();

  /// Twenty units of so many bits still fit in a `long`.
  private static final int MOST_FRACTION_BITS = 58;

  private static final int DOUBLE_BITS = 53;
  private static final int REAL_BITS = 24;

  /// The decimal is `digits / 10^scale`, and its digits do not end in a zero.
  long digits;

  int scale;

  /// @param value finite and above zero
  /// @param single whether it is a REAL
  void find(double value, boolean single) {
    int precision = single ? REAL_BITS : DOUBLE_BITS;
    int shift = precision - 1 - Math.getExponent(value);
    long significand =
        ((Double.doubleToRawLongBits(value) << 11) | Long.MIN_VALUE) >>> (Long.SIZE - precision);
    if (!findExactly(significand, shift)) {
      BigDecimal decimal =
          new BigDecimal(single ? Float.toString((float) value) : Double.toString(value));
      digits = decimal.unscaledValue().longValueExact();
      scale = decimal.scale();
    }
    for (; digits % 10_000 == 0; digits /= 10_000) {
      scale -= 4;
    }
    for (; digits % 10 == 0; digits /= 10) {
      scale--;
    }
  }

  /// For `significand / 2^shift`; false if that is too large or too small for this method.
  ///
  /// The scale is chosen so that neighbouring floats are between 1 and 10 apart. Then the nearest
  /// integer always reads back as the float, and at most one multiple of ten does.
  private boolean findExactly(long significand, int shift) {
    scale = ((shift * 78_913) >> 18) + 1; // 78,913 / 2^18 is log10(2).
    int fractionBits = shift - scale;
    if (fractionBits < 1 || fractionBits > MOST_FRACTION_BITS) {
      return false;
    }
    // In units of 2^-fractionBits. It is odd, so nothing lies just halfway to a neighbour.
    long spacing = FIVES[scale];
    long low = significand * spacing;
    long whole =
        (Math.multiplyHigh(significand, spacing) << -fractionBits) | (low >>> fractionBits);
    long one = 1L << fractionBits;
    long fraction = low & (one - 1);
    long last = whole % 10;
    long pastTen = last * one + fraction;
    if (pastTen != 0 && Long.bitCount(significand) == 1) {
      // Below a power of two, the neighbour is nearer.
      return false;
    }
    if (2 * pastTen < spacing) {
      digits = whole - last;
    } else if (2 * (10 * one - pastTen) < spacing) {
      digits = whole - last + 10;
    } else {
      digits = whole + (2 * fraction + (whole & 1) > one ? 1 : 0);
    }
    return true;
  }
}
