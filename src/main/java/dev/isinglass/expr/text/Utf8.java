package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;

/// Steps through UTF-8 in a buffer. Every method stays between `start` and `end`, whatever the
/// bytes are.
final class Utf8 {
  static final long HIGH_BITS = 0x8080_8080_8080_8080L;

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

  private static boolean isContinuation(byte unit) {
    return (unit & 0xC0) == 0x80;
  }
}
