package dev.isinglass.column;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/// Growable, bounds-checked, little-endian off-heap memory, owned by a [Memory] scope.
///
/// `getInt` and its kin take an element index; the methods that end in `At` take a byte offset.
/// [#PADDING] bytes past the size asked for may be read and overwritten, so a loop may work in
/// whole words. Growing moves the contents: a [#segment] taken earlier must not be used again.
///
/// Single values go through Arrow's raw accessors after a bounds check of our own. The segment's
/// accessors are as fast once the optimizing compiler has reached a loop, but six times slower
/// until then, and on few cores that takes many queries.
public final class Buffer {
  public static final int PADDING = 32;

  private final Memory memory;
  private MemorySegment segment = MemorySegment.NULL;
  private long address;
  private long size;

  /// What the contents will be kept under, if they will.
  private @Nullable Object key;

  Buffer(Memory memory) {
    this.memory = memory;
  }

  /// Makes room for `bytes`, keeping the contents. Repeated growth is geometric.
  public Buffer ensure(long bytes) {
    if (bytes + PADDING > size) {
      grow(bytes + PADDING);
    }
    return this;
  }

  /// How much more this would hold after [#ensure].
  public long growthFor(long bytes) {
    return bytes + PADDING > size ? grownSize(bytes + PADDING) - size : 0;
  }

  private long grownSize(long bytes) {
    return MemoryPool.blockSize(Math.max(bytes, size * 3 / 2));
  }

  /// Makes room for `bytes`; the contents may be lost.
  public Buffer reset(long bytes) {
    if (bytes + PADDING > size || key != null) {
      free();
      grow(bytes + PADDING);
    }
    return this;
  }

  /// Makes this hold `bytes` that are costly to make, and only to be read until the next [#reset].
  /// They come from an earlier query if the pool has kept them, and then the result is true.
  ///
  /// @param name equal to another only if the contents are
  /// @param fill writes the contents otherwise
  public boolean recall(Object name, long bytes, Runnable fill) {
    long wanted = MemoryPool.blockSize(bytes + PADDING);
    if (key != null) {
      free();
    }
    synchronized (memory) {
      long block = memory.recall(name, wanted);
      if (block != 0) {
        free();
        hold(MemorySegment.ofAddress(block).reinterpret(wanted));
        key = name;
        return true;
      }
    }
    boolean keep = memory.wouldKeep(name, wanted);
    if (keep && size != wanted) {
      free();
    }
    reset(bytes);
    fill.run();
    key = keep ? name : null;
    return false;
  }

  /// Gives the memory back early. The buffer can be grown again.
  public void free() {
    synchronized (memory) {
      if (size > 0) {
        long block = address;
        long bytes = size;
        hold(MemorySegment.NULL);
        if (key == null) {
          memory.returnBlock(block, bytes);
        } else {
          memory.keep(key, block, bytes);
          key = null;
        }
      }
    }
  }

  /// Under the scope's lock, since a query that has ended closes its scopes even if a step that it
  /// left behind is still at work.
  private void grow(long bytes) {
    synchronized (memory) {
      long wanted = grownSize(bytes);
      MemorySegment grown = MemorySegment.ofAddress(memory.takeBlock(wanted)).reinterpret(wanted);
      grown.copyFrom(segment);
      free();
      hold(grown);
    }
  }

  private void hold(MemorySegment block) {
    segment = block;
    address = block.address();
    size = block.byteSize();
  }

  public MemorySegment segment() {
    return segment;
  }

  /// Bytes held, padding included.
  public long capacity() {
    return size;
  }

  public void fill(long offset, long length, int value) {
    segment.asSlice(offset, length).fill((byte) value);
  }

  public void copyFrom(Buffer source, long sourceOffset, long offset, long length) {
    MemorySegment.copy(source.segment, sourceOffset, segment, offset, length);
  }

  /// Copies [#PADDING] bytes.
  void copyBlock(Buffer source, long sourceOffset, long offset) {
    long from = source.address + Objects.checkIndex(sourceOffset, source.size - (PADDING - 1));
    long to = address + Objects.checkIndex(offset, size - (PADDING - 1));
    MemoryUtil.putLong(to, MemoryUtil.getLong(from));
    MemoryUtil.putLong(to + 8, MemoryUtil.getLong(from + 8));
    MemoryUtil.putLong(to + 16, MemoryUtil.getLong(from + 16));
    MemoryUtil.putLong(to + 24, MemoryUtil.getLong(from + 24));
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
    return MemoryUtil.getByte(address + Objects.checkIndex(index, size));
  }

  public void setByte(long index, int value) {
    MemoryUtil.putByte(address + Objects.checkIndex(index, size), (byte) value);
  }

  public int getInt(long index) {
    return MemoryUtil.getInt(address + (Objects.checkIndex(index, size >> 2) << 2));
  }

  public void setInt(long index, int value) {
    MemoryUtil.putInt(address + (Objects.checkIndex(index, size >> 2) << 2), value);
  }

  public long getLong(long index) {
    return MemoryUtil.getLong(address + (Objects.checkIndex(index, size >> 3) << 3));
  }

  public void setLong(long index, long value) {
    MemoryUtil.putLong(address + (Objects.checkIndex(index, size >> 3) << 3), value);
  }

  public float getFloat(long index) {
    return Float.intBitsToFloat(getInt(index));
  }

  public void setFloat(long index, float value) {
    setInt(index, Float.floatToRawIntBits(value));
  }

  public double getDouble(long index) {
    return Double.longBitsToDouble(getLong(index));
  }

  public void setDouble(long index, double value) {
    setLong(index, Double.doubleToRawLongBits(value));
  }

  public int getIntAt(long offset) {
    return MemoryUtil.getInt(address + Objects.checkIndex(offset, size - 3));
  }

  public void setIntAt(long offset, int value) {
    MemoryUtil.putInt(address + Objects.checkIndex(offset, size - 3), value);
  }

  public long getLongAt(long offset) {
    return MemoryUtil.getLong(address + Objects.checkIndex(offset, size - 7));
  }

  public void setLongAt(long offset, long value) {
    MemoryUtil.putLong(address + Objects.checkIndex(offset, size - 7), value);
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
