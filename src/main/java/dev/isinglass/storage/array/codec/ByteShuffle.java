package dev.isinglass.storage.array.codec;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.MalformedFileException;

/// The first bytes of all values, then their second bytes, and so on. Bytes left over stay last.
///
/// @param size of one value
public record ByteShuffle(int size) implements ChunkCodec {
  private static final long EVEN_BYTES = 0x00FF_00FF_00FF_00FFL;

  public ByteShuffle {
    if (size < 1) {
      throw new MalformedFileException("it shuffles values of " + size + " bytes");
    }
  }

  @Override
  public long decode(Buffer input, long length, Buffer output, long most) {
    undo(input, 0, length, output.ensure(length), 0);
    return length;
  }

  void undo(Buffer input, long from, long length, Buffer output, long to) {
    long count = length / size;
    long done =
        switch (size) {
          case 2 -> weaveTwo(input, from, count, output, to);
          case 4, 8 -> weaveFours(input, from, count, output, to);
          default -> 0;
        };
    for (long value = done; value < count; value++) {
      for (int part = 0; part < size; part++) {
        output.setByte(to + value * size + part, input.getByte(from + part * count + value));
      }
    }
    output.copyFrom(input, from + count * size, to + count * size, length - count * size);
  }

  private static long weaveTwo(Buffer input, long from, long count, Buffer output, long to) {
    int fours = (int) (count >>> 2);
    for (int i = 0; i < fours; i++) {
      long at = from + 4L * i;
      output.setLongAt(
          to + 8L * i, spread(input.getIntAt(at)) | spread(input.getIntAt(at + count)) << 8);
    }
    return 4L * fours;
  }

  /// Turns four bytes from each of four planes into four 32-bit halves or values.
  private long weaveFours(Buffer input, long from, long count, Buffer output, long to) {
    int fours = (int) (count >>> 2);
    for (int half = 0; half < size; half += 4) {
      for (int i = 0; i < fours; i++) {
        long at = from + half * count + 4L * i;
        long low = spread(input.getIntAt(at)) | spread(input.getIntAt(at + count)) << 8;
        long high =
            spread(input.getIntAt(at + 2 * count)) | spread(input.getIntAt(at + 3 * count)) << 8;
        long even = (low & 0x0000_FFFF_0000_FFFFL) | (high & 0x0000_FFFF_0000_FFFFL) << 16;
        long odd = (low >>> 16 & 0x0000_FFFF_0000_FFFFL) | (high & 0xFFFF_0000_FFFF_0000L);
        long target = to + half + 4L * size * i;
        output.setIntAt(target, (int) even);
        output.setIntAt(target + size, (int) odd);
        output.setIntAt(target + 2L * size, (int) (even >>> 32));
        output.setIntAt(target + 3L * size, (int) (odd >>> 32));
      }
    }
    return 4L * fours;
  }

  /// Four bytes, each in the low half of 16 bits.
  private static long spread(int bytes) {
    long wide = bytes & 0xFFFF_FFFFL;
    wide = (wide | wide << 16) & 0x0000_FFFF_0000_FFFFL;
    return (wide | wide << 8) & EVEN_BYTES;
  }
}
