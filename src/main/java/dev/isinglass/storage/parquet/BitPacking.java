package dev.isinglass.storage.parquet;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/// Unpacks little-endian integers of up to 32 bits, several from each word that is loaded. It reads
/// up to 8 bytes past the last value, which a [Buffer] allows.
final class BitPacking {
  private BitPacking() {}

  /// Unpacks `count` values from the bit offset `bit` into `target` from `at` on.
  static void unpack(MemorySegment bytes, long bit, int width, int[] target, int at, int count) {
    long mask = ~(-1L << width);
    int done = 0;
    for (; done < count && ((bit + (long) done * width) & 7) != 0; done++) {
      target[at + done] = (int) (word(bytes, bit + (long) done * width) & mask);
    }
    // Eight values take a whole number of bytes.
    int groups = (count - done) >>> 3;
    long offset = (bit + (long) done * width) >>> 3;
    if (width <= 8) {
      eightPerWord(bytes, offset, width, target, at + done, groups);
    } else if (width <= 16) {
      fourPerWord(bytes, offset, width, target, at + done, groups);
    } else if (width <= 28) {
      twoPerWord(bytes, offset, width, target, at + done, groups);
    } else {
      groups = 0;
    }
    for (done += groups * 8; done < count; done++) {
      target[at + done] = (int) (word(bytes, bit + (long) done * width) & mask);
    }
  }

  /// At least 57 bits from a bit offset.
  static long word(MemorySegment bytes, long bit) {
    return bytes.get(JAVA_LONG_UNALIGNED, bit >>> 3) >>> (bit & 7);
  }

  private static void eightPerWord(
      MemorySegment bytes, long offset, int width, int[] target, int at, int groups) {
    int mask = (1 << width) - 1;
    for (int group = 0; group < groups; group++) {
      long word = bytes.get(JAVA_LONG_UNALIGNED, offset + (long) group * width);
      four(word, width, mask, target, at + group * 8);
      four(word >>> (4 * width), width, mask, target, at + group * 8 + 4);
    }
  }

  private static void fourPerWord(
      MemorySegment bytes, long offset, int width, int[] target, int at, int groups) {
    int mask = (1 << width) - 1;
    for (int group = 0; group < groups; group++) {
      long start = offset + (long) group * width;
      four(bytes.get(JAVA_LONG_UNALIGNED, start), width, mask, target, at + group * 8);
      four(word(bytes, start * 8 + 4L * width), width, mask, target, at + group * 8 + 4);
    }
  }

  private static void twoPerWord(
      MemorySegment bytes, long offset, int width, int[] target, int at, int groups) {
    int mask = (1 << width) - 1;
    for (int pair = 0; pair < groups * 4; pair++) {
      long word = word(bytes, offset * 8 + 2L * pair * width);
      target[at + pair * 2] = (int) word & mask;
      target[at + pair * 2 + 1] = (int) (word >>> width) & mask;
    }
  }

  private static void four(long word, int width, int mask, int[] target, int at) {
    target[at] = (int) word & mask;
    target[at + 1] = (int) (word >>> width) & mask;
    target[at + 2] = (int) (word >>> (2 * width)) & mask;
    target[at + 3] = (int) (word >>> (3 * width)) & mask;
  }
}
