package dev.isinglass.storage.format;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;

/// Checks text in place. Every VARCHAR that a format delivers must be valid.
public final class Utf8Validator {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private Utf8Validator() {}

  public static boolean isAscii(Buffer text, long from, long to) {
    int words = (int) ((to - from) >>> 3);
    long seen = Bytes.head(text, from + 8L * words, (int) (to - from) & 7);
    for (int word = 0; word < words; word++) {
      seen |= text.getLongAt(from + 8L * word);
    }
    return (seen & HIGH_BITS) == 0;
  }

  /// False for overlong forms, surrogates and anything above U+10FFFF too.
  public static boolean isValid(Buffer text, long from, long to) {
    long at = from;
    while (at < to) {
      long high = text.getLongAt(at) & HIGH_BITS;
      at += Long.numberOfTrailingZeros(high) >>> 3;
      if (high == 0 || at >= to) {
        continue;
      }
      int lead = text.getByte(at) & 0xFF;
      int length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
      if (lead < 0xC2 || lead > 0xF4 || at + length > to) {
        return false;
      }
      int second = text.getByte(at + 1) & 0xFF;
      if (second < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
          || second > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) {
        return false;
      }
      for (int i = 2; i < length; i++) {
        if ((text.getByte(at + i) & 0xC0) != 0x80) {
          return false;
        }
      }
      at += length;
    }
    return true;
  }
}
