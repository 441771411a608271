package dev.isinglass.storage.array.codec;

import dev.isinglass.column.Buffer;

/// Each little-endian number as its difference from the one before: numcodecs' `delta`.
///
/// @param size of one value
public record Differences(int size, boolean floating) implements ChunkCodec {
  @Override
  public long decode(Buffer input, long length, Buffer output, long most) {
    output.ensure(length);
    long sum = 0;
    for (long at = 0; at < length; at += size) {
      long next = input.getLongAt(at);
      sum = at == 0 ? next : add(sum, next);
      output.setLongAt(at, sum);
    }
    return length;
  }

  private long add(long a, long b) {
    if (!floating) {
      return a + b;
    }
    return size == 4
        ? Float.floatToRawIntBits(Float.intBitsToFloat((int) a) + Float.intBitsToFloat((int) b))
        : Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
  }
}
