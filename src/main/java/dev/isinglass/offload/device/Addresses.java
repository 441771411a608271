package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Turns segments into addresses, after the checks that native code cannot make.
final class Addresses {
  private Addresses() {}

  static long of(MemorySegment segment, long elements, int width) {
    if (!segment.isNative() || !segment.scope().isAlive()) {
      throw new IllegalArgumentException("kernels need live off-heap memory");
    }
    if (elements < 0 || segment.byteSize() < elements * width) {
      throw new IllegalArgumentException(
          segment.byteSize() + " bytes do not hold " + elements + " values of width " + width);
    }
    if (segment.address() % Math.min(width, Long.BYTES) != 0) {
      throw new IllegalArgumentException("memory is not aligned for values of width " + width);
    }
    return segment.address();
  }

  static long ofBitmap(@Nullable MemorySegment bitmap, int rows) {
    return bitmap == null ? 0 : of(bitmap, Math.ceilDiv(rows, Byte.SIZE), 1);
  }

  static long[] of(Keys keys) {
    return keys.words().stream().mapToLong(word -> of(word, keys.rows(), Long.BYTES)).toArray();
  }
}
