package dev.isinglass.storage.hdf5;

import java.util.Arrays;

/// Bob Jenkins's lookup3 hash, with which HDF5 checks its metadata.
final class Lookup3 {
  private static final int[] MIXING = {4, 6, 8, 16, 19, 4};
  private static final int[] FINISHING = {14, 11, 25, 16, 4, 14, 24};

  private Lookup3() {}

  static int hash(byte[] bytes, int from, int to) {
    int[] state = new int[3];
    Arrays.fill(state, 0xDEAD_BEEF + to - from);
    for (int at = from; at < to; at += 12) {
      for (int i = 0; i < Math.min(12, to - at); i++) {
        state[i >>> 2] += (bytes[at + i] & 0xFF) << (8 * (i & 3));
      }
      if (to - at > 12) {
        mix(state);
      } else {
        finish(state);
      }
    }
    return state[2];
  }

  private static void mix(int[] state) {
    for (int step = 0; step < MIXING.length; step++) {
      int other = (step + 2) % 3;
      state[step % 3] =
          (state[step % 3] - state[other]) ^ Integer.rotateLeft(state[other], MIXING[step]);
      state[other] += state[(step + 1) % 3];
    }
  }

  private static void finish(int[] state) {
    for (int step = 0; step < FINISHING.length; step++) {
      int own = (step + 2) % 3;
      int other = state[(step + 1) % 3];
      state[own] = (state[own] ^ other) - Integer.rotateLeft(other, FINISHING[step]);
    }
  }
}
