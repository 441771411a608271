package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// A string to look for, compared a word at a time.
final class Needle {
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;

  private final int length;
  private final long[] words;
  private final long firstBytes;
  private final long lastBytes;

  Needle(byte[] bytes) {
    length = bytes.length;
    words = new long[(length + 7) / 8];
    ByteBuffer.wrap(Arrays.copyOf(bytes, 8 * words.length))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words);
    firstBytes = length == 0 ? 0 : LOW_BITS * (bytes[0] & 0xFF);
    lastBytes = length == 0 ? 0 : LOW_BITS * (bytes[length - 1] & 0xFF);
  }

  int length() {
    return length;
  }

  /// Whether the text between `at` and `end` starts with this.
  boolean isAt(Buffer text, int at, int end) {
    if (length > end - at) {
      return false;
    }
    for (int word = 0; word < words.length; word++) {
      if (Bytes.head(text, at + 8L * word, length - 8 * word) != words[word]) {
        return false;
      }
    }
    return true;
  }

  /// The first offset at which this occurs, or -1. Tests eight places at once for the first and the
  /// last byte.
  int find(Buffer text, int start, int end) {
    if (length == 0) {
      return start;
    }
    for (int at = start; at <= end - length; at += 8) {
      long differences =
          (text.getLongAt(at) ^ firstBytes) | (text.getLongAt(at + length - 1L) ^ lastBytes);
      for (long hits = (differences - LOW_BITS) & ~differences & Utf8.HIGH_BITS;
          hits != 0;
          hits &= hits - 1) {
        int candidate = at + (Long.numberOfTrailingZeros(hits) >>> 3);
        if (isAt(text, candidate, end)) {
          return candidate;
        }
      }
    }
    return -1;
  }
}
