package dev.isinglass.exec.aggregate;

import java.util.BitSet;

/// Estimates how many distinct keys have passed, from one hash in 64. It is close for up to a
/// million keys, and too low beyond.
final class KeySample {
  private static final int SAMPLE_BITS = 6;
  private static final int PLACE_BITS = 16;

  private final BitSet seen = new BitSet();
  private int sampled;

  void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      int upper = (int) (hashes[i] >>> (Long.SIZE - SAMPLE_BITS - PLACE_BITS));
      if (upper >>> PLACE_BITS == 0 && !seen.get(upper)) {
        seen.set(upper);
        sampled++;
      }
    }
  }

  long distinctKeys() {
    return (long) sampled << SAMPLE_BITS;
  }
}
