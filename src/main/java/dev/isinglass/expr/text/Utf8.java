package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;

/// Steps through UTF-8 in a buffer. Every method stays between `start` and `end`, whatever the
/// bytes are.
final class Utf8 {
  static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private static final int REPLACEMENT = 0xFFFD;

  private Utf8() {}

  static int length(Buffer text, int start, int end) {
    int continuations = 0;
    for (int at = start; at < end; at += 8) {
      long word = Bytes.head(text, at, end - at);
      continuations += Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return end - start - continuations;
  }

  /// The offset after `count` characters, or -1 if there are fewer.
  static int skip(Buffer text, int start, int end, long count) {
    int at = start;
    long left = count;
    while (left >= 8 && at + 8 <= end && (text.getLongAt(at) & HIGH_BITS) == 0) {
      at += 8;
      left -= 8;
    }
    for (; left > 0; left--) {
      if (at >= end) {
        return -1;
      }
      do {
        at++;
      } while (at < end && isContinuation(text.getByte(at)));
    }
    return at;
  }

  /// The offset before the last `count` characters, or -1 if there are fewer.
  static int skipBack(Buffer text, int start, int end, long count) {
    int at = end;
    for (long left = count; left > 0; left--) {
      if (at <= start) {
        return -1;
      }
      do {
        at--;
      } while (at > start && isContinuation(text.getByte(at)));
    }
    return at;
  }

  /// The character whose bytes, more than one, run from `start` to `end`; U+FFFD if they are none.
  static int decode(Buffer text, int start, int end) {
    int lead = text.getByte(start) & 0xFF;
    int length = end - start;
    if (length < 2 || length > 4 || Integer.numberOfLeadingZeros(~lead << 24) != length) {
      return REPLACEMENT;
    }
    int code = lead & 0x7F >> length;
    for (int at = start + 1; at < end; at++) {
      code = code << 6 | (text.getByte(at) & 0x3F);
    }
    return code < 0x80 || code > Character.MAX_CODE_POINT ? REPLACEMENT : code;
  }

  /// Writes a character, and returns the offset after it.
  static int encode(int code, Buffer target, int at) {
    int length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    target.setByte(at, length == 1 ? code : (0xF00 >> length) | (code >> (6 * (length - 1))));
    for (int i = 1; i < length; i++) {
      target.setByte((long) at + i, 0x80 | (code >> (6 * (length - 1 - i)) & 0x3F));
    }
    return at + length;
  }

  private static boolean isContinuation(byte unit) {
    return (unit & 0xC0) == 0x80;
  }
}
