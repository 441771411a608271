package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import java.util.Arrays;

/// Decodes the hybrid of repeated and bit-packed runs that holds levels and dictionary codes.
final class Runs {
  /// The most bits that one unaligned word holds at any bit offset.
  private static final int WORD_BITS = 56;

  private final Input input;
  private int width;
  private int left;
  private boolean packed;
  private int repeated;
  // In a packed run, the offset of the next value, in bits.
  private long bit;

  Runs(Leaf leaf, Buffer any) {
    this.input = new Input(leaf, any);
  }

  /// Takes the next `length` bytes of `source`, which hold values of `bits` bits.
  void start(Input source, long length, int bits) {
    if (bits > Integer.SIZE) {
      throw source.damaged();
    }
    source.split(length, input);
    width = bits;
    left = 0;
  }

  /// Decodes into `target[0..count)`.
  void read(int count, int[] target) {
    for (int done = 0; done < count; ) {
      int take = available(count - done);
      if (packed) {
        BitPacking.unpack(input.bytes.segment(), bit, width, target, done, take);
      } else {
        Arrays.fill(target, done, done + take, repeated);
      }
      advance(take);
      done += take;
    }
  }

  /// Sets the bits of `target` from `at` on, which are clear, to the next values of one bit.
  /// Returns how many are 1.
  int readBits(int count, long[] target, int at) {
    int ones = 0;
    for (int done = 0; done < count; ) {
      int take = available(count - done);
      for (int i = 0; i < take && (packed || repeated != 0); i += WORD_BITS) {
        long bits = bitsAt(i, take - i);
        int to = at + done + i;
        target[to >>> 6] |= bits << to;
        target[(to >>> 6) + 1] |= bits >>> 1 >>> ~to;
        ones += Long.bitCount(bits);
      }
      advance(take);
      done += take;
    }
    return ones;
  }

  /// Passes over values. If they have one bit, returns how many of them are 1.
  int skip(int count) {
    int ones = 0;
    for (int done = 0; done < count; ) {
      int take = available(count - done);
      if (!packed) {
        ones += repeated == 0 ? 0 : take;
      } else if (width == 1) {
        for (int i = 0; i < take; i += WORD_BITS) {
          ones += Long.bitCount(bitsAt(i, take - i));
        }
      }
      advance(take);
      done += take;
    }
    return ones;
  }

  private long bitsAt(int index, int wanted) {
    long from = bit + index;
    long word = packed ? input.bytes.getLongAt(from >>> 3) >>> (from & 7) : -1L;
    return word & ~(-1L << Math.min(wanted, WORD_BITS));
  }

  private void advance(int count) {
    left -= count;
    bit += (long) count * width;
  }

  private int available(int wanted) {
    while (left == 0) {
      nextRun();
    }
    return Math.min(left, wanted);
  }

  private void nextRun() {
    long header = input.nextVarint();
    long count = Math.min(header >>> 1, Integer.MAX_VALUE);
    packed = (header & 1) != 0 && width > 0;
    if (packed) {
      // Some writers leave off the padding of the last group of eight.
      long length = Math.min(count * width, input.remaining());
      bit = input.take(length) * 8;
      count = length == count * width ? count * 8 : length * 8 / width;
    } else {
      int length = (width + 7) / 8;
      long value = input.bytes.getLongAt(input.take(length)) & ~(-1L << (length * 8));
      if (value >>> width != 0) {
        throw input.damaged();
      }
      repeated = (int) value;
      count *= (header & 1) != 0 ? 8 : 1;
    }
    left = (int) Math.min(count, Integer.MAX_VALUE);
  }
}
