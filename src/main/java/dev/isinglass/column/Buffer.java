package dev.isinglass.column;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/// Growable, bounds-checked, little-endian off-heap memory, owned by a [Memory] scope.
///
/// `getInt` and its kin take an element index; the methods that end in `At` take a byte offset.
/// [#PADDING] bytes past the size asked for may be read and overwritten, so a loop may work in
/// whole words. Growing moves the contents: a [#segment] taken earlier must not be used again.
public final class Buffer {
  public static final int PADDING = 32;

  private final Memory memory;
  private MemorySegment segment = MemorySegment.NULL;

  Buffer(Memory memory) {
    this.memory = memory;
  }

  /// Makes room for `bytes`, keeping the contents. Repeated growth is geometric.
  public Buffer ensure(long bytes) {
    if (bytes + PADDING > segment.byteSize()) {
      grow(bytes + PADDING);
    }
    return this;
  }

  /// Makes room for `bytes`; the contents may be lost.
  public Buffer reset(long bytes) {
    if (bytes + PADDING > segment.byteSize()) {
      free();
      grow(bytes + PADDING);
    }
    return this;
  }

  /// Gives the memory back early. The buffer can be grown again.
  public void free() {
    if (segment.byteSize() > 0) {
      memory.returnBlock(segment.address(), segment.byteSize());
      segment = MemorySegment.NULL;
    }
  }

  private void grow(long bytes) {
    long size = MemoryPool.blockSize(Math.max(bytes, segment.byteSize() * 3 / 2));
    MemorySegment grown = MemorySegment.ofAddress(memory.takeBlock(size)).reinterpret(size);
    grown.copyFrom(segment);
    free();
    segment = grown;
  }

  public MemorySegment segment() {
    return segment;
  }

  /// Bytes held, padding included.
  public long capacity() {
    return segment.byteSize();
  }

  public void fill(long offset, long length, int value) {
    segment.asSlice(offset, length).fill((byte) value);
  }

  public void copyFrom(Buffer source, long sourceOffset, long offset, long length) {
    MemorySegment.copy(source.segment, sourceOffset, segment, offset, length);
  }

  public void copyFrom(byte[] source, int sourceOffset, long offset, int length) {
    MemorySegment.copy(source, sourceOffset, segment, JAVA_BYTE, offset, length);
  }

  public byte[] toArray(long offset, int length) {
    byte[] copy = new byte[length];
    MemorySegment.copy(segment, JAVA_BYTE, offset, copy, 0, length);
    return copy;
  }

  public byte getByte(long index) {
    return segment.get(JAVA_BYTE, index);
  }

  public void setByte(long index, int value) {
    segment.set(JAVA_BYTE, index, (byte) value);
  }

  public int getInt(long index) {
    return segment.get(JAVA_INT_UNALIGNED, index << 2);
  }

  public void setInt(long index, int value) {
    segment.set(JAVA_INT_UNALIGNED, index << 2, value);
  }

  public long getLong(long index) {
    return segment.get(JAVA_LONG_UNALIGNED, index << 3);
  }

  public void setLong(long index, long value) {
    segment.set(JAVA_LONG_UNALIGNED, index << 3, value);
  }

  public float getFloat(long index) {
    return segment.get(JAVA_FLOAT_UNALIGNED, index << 2);
  }

  public void setFloat(long index, float value) {
    segment.set(JAVA_FLOAT_UNALIGNED, index << 2, value);
  }

  public double getDouble(long index) {
    return segment.get(JAVA_DOUBLE_UNALIGNED, index << 3);
  }

  public void setDouble(long index, double value) {
    segment.set(JAVA_DOUBLE_UNALIGNED, index << 3, value);
  }

  public int getIntAt(long offset) {
    return segment.get(JAVA_INT_UNALIGNED, offset);
  }

  public void setIntAt(long offset, int value) {
    segment.set(JAVA_INT_UNALIGNED, offset, value);
  }

  public long getLongAt(long offset) {
    return segment.get(JAVA_LONG_UNALIGNED, offset);
  }

  public void setLongAt(long offset, long value) {
    segment.set(JAVA_LONG_UNALIGNED, offset, value);
  }

  public boolean getBit(int index) {
    return (getLong(index >>> 6) >>> index & 1) != 0;
  }

  public void setBit(int index) {
    setLong(index >>> 6, getLong(index >>> 6) | 1L << index);
  }

  public void clearBit(int index) {
    setLong(index >>> 6, getLong(index >>> 6) & ~(1L << index));
  }
}
