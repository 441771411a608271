package dev.isinglass.expr.function;

import dev.isinglass.column.Buffer;

/// Writes integers in decimal, eight digits at a time.
public final class Numerals {
  /// The bytes of the least BIGINT.
  public static final int LONGEST = 20;

  private static final long EIGHT_DIGITS = 100_000_000;

  private Numerals() {}

  /// Writes a minus if there is one, then the digits, with zeros before them to make at least
  /// `width`. It may overwrite the 8 bytes after the end, which it returns.
  public static int write(long value, int width, Buffer out, int at) {
    out.setByte(at, '-');
    int start = value < 0 ? at + 1 : at;
    if (value > -EIGHT_DIGITS && value < EIGHT_DIGITS && width <= 8) {
      return group(Math.abs(value), width, out, start);
    }
    int end = write(Math.abs(value / EIGHT_DIGITS), width - 8, out, start);
    return group(Math.abs(value % EIGHT_DIGITS), 8, out, end);
  }

  private static int group(long value, int width, Buffer out, int at) {
    long digits = eightDigits(value);
    int count = Math.max(8 - (Long.numberOfTrailingZeros(digits) >>> 3), Math.max(width, 1));
    out.setLongAt(at, (digits | 0x3030_3030_3030_3030L) >>> (Long.SIZE - 8 * count));
    return at + count;
  }

  /// The digits of a number below 10^8, the first in the lowest byte. Each step divides all lanes
  /// of the word at once, by 100 and then by 10, with a reciprocal that is exact in their range.
  private static long eightDigits(long value) {
    long upper = value / 10_000;
    long fours = upper | (value - upper * 10_000) << 32;
    long hundreds = (fours * 10_486) >>> 20 & 0x7F_0000_007FL;
    long twos = hundreds | (fours - hundreds * 100) << 16;
    long tens = (twos * 103) >>> 10 & 0x000F_000F_000F_000FL;
    return tens | (twos - tens * 10) << 8;
  }
}
