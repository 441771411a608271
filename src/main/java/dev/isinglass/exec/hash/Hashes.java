package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;

/// The hash functions of the tables in this package.
final class Hashes {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long ROOT_OF_THREE = 0xBB67AE8584CAA73BL;

  private Hashes() {}

  /// Folds a word into a running hash, whose upper bits are the well-mixed ones.
  static long add(long hash, long word) {
    long mixed = hash ^ word;
    return (mixed ^ mixed >>> 32) * GOLDEN;
  }

  /// Takes 16 bytes for each multiplication.
  static long ofBytes(Buffer text, int start, int length) {
    long hash = (length + 1L) * GOLDEN;
    long at = start;
    long end = at + length;
    for (; end - at > 16; at += 16) {
      hash = fold(text.getLongAt(at), text.getLongAt(at + 8), hash);
    }
    if (length >= 8) {
      // The last words may overlap those before.
      return add(fold(text.getLongAt(Math.min(at, end - 8)), text.getLongAt(end - 8), hash), 0);
    }
    return add(add(hash, Bytes.head(text, at, length)), 0);
  }

  private static long fold(long first, long second, long hash) {
    long left = first ^ ROOT_OF_THREE;
    long right = second ^ hash;
    return Math.multiplyHigh(left, right) ^ left * right;
  }
}
