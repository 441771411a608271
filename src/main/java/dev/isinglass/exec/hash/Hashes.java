package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;

/// The hash functions of the tables in this package.
final class Hashes {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private Hashes() {}

  /// Folds a word into a running hash, whose upper bits are the well-mixed ones.
  static long add(long hash, long word) {
    long mixed = hash ^ word;
    return (mixed ^ mixed >>> 32) * GOLDEN;
  }

  static long ofBytes(Buffer text, int start, int length) {
    long hash = length * GOLDEN;
    for (int done = 0; done < length; done += 8) {
      hash = add(hash, Bytes.head(text, (long) start + done, length - done));
    }
    return add(hash, 0);
  }
}
