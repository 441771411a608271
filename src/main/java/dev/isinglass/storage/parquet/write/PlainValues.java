package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/// The values of a column chunk that are not NULL, in Parquet's plain encoding, except that a
/// boolean takes a byte. For numbers that is a vector's layout, so they come in and go out by plain
/// copies.
final class PlainValues {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Type physical;

  /// 0 for strings, each of which follows its length.
  private final int width;

  private byte[] bytes = new byte[0];
  private int[] stringEnds = new int[0];
  private int length;
  private int count;

  PlainValues(Type physical) {
    this.physical = physical;
    this.width =
        switch (physical) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          case FIXED_LEN_BYTE_ARRAY, INT96 -> StoredTypes.WIDE_DECIMAL_BYTES;
          case BYTE_ARRAY -> 0;
        };
  }

  int count() {
    return count;
  }

  long heapBytes() {
    return bytes.length + (long) Integer.BYTES * stringEnds.length;
  }

  /// The bytes before a value, which may be the one after the last.
  int offset(int value) {
    return width > 0 || value == 0 ? value * width : stringEnds[value - 1];
  }

  /// Adds rows of a vector, none of which is NULL.
  void add(Vector vector, int from, int to) {
    Buffer values = vector.values();
    if (width == 0) {
      MemorySegment text = vector.text().segment();
      for (int row = from; row < to; row++) {
        int start = vector.start(row);
        int size = vector.end(row) - start;
        int at = extendByString(size);
        MemorySegment.copy(text, ValueLayout.JAVA_BYTE, start, bytes, at, size);
      }
    } else if (width > Long.BYTES) {
      for (int row = from; row < to; row++) {
        addWide(values.getLong(2L * row + 1), values.getLong(2L * row));
      }
    } else {
      int at = extend(to - from, (long) (to - from) * width);
      MemorySegment.copy(
          values.segment(),
          ValueLayout.JAVA_BYTE,
          (long) from * width,
          bytes,
          at,
          (to - from) * width);
    }
  }

  /// Adds a boolean, an integer or the bits of a float.
  void addBits(long bits) {
    int at = extend(1, width);
    for (int i = 0; i < width; i++) {
      bytes[at + i] = (byte) (bits >> (Byte.SIZE * i));
    }
  }

  void addWide(long high, long low) {
    int at = extend(1, width);
    LONG.set(bytes, at, Long.reverseBytes(high));
    LONG.set(bytes, at + Long.BYTES, Long.reverseBytes(low));
  }

  void addString(byte[] string) {
    int at = extendByString(string.length);
    System.arraycopy(string, 0, bytes, at, string.length);
  }

  /// The same for equal values. Its upper bits are the best mixed.
  long hash(int value) {
    if (isWord()) {
      return word(value) * MIXER;
    }
    int at = offset(value);
    int end = offset(value + 1);
    long hash = 0;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) ^ (long) LONG.get(bytes, at)) * MIXER;
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = tail << Byte.SIZE | (bytes[at] & 0xFF);
    }
    return (Long.rotateLeft(hash, 29) ^ tail) * MIXER;
  }

  /// Whether two values have the same bits.
  boolean same(int first, int second) {
    return isWord()
        ? word(first) == word(second)
        : Arrays.equals(
            bytes, offset(first), offset(first + 1), bytes, offset(second), offset(second + 1));
  }

  long bloomHash(int value, BloomFilter hasher) {
    return hasher.hash(binary(value));
  }

  /// Writes some values as a plain page has them.
  void writeTo(ByteArrayOutputStream page, int from, int to) {
    if (physical != Type.BOOLEAN) {
      page.write(bytes, offset(from), offset(to) - offset(from));
      return;
    }
    byte[] bits = new byte[Math.ceilDiv(to - from, Byte.SIZE)];
    for (int i = 0; i < to - from; i++) {
      bits[i / Byte.SIZE] |= (byte) ((bytes[from + i] == 0 ? 0 : 1) << (i % Byte.SIZE));
    }
    page.writeBytes(bits);
  }

  /// Widens some bounds to hold the values from `from` to `to`, and returns how many are NaN, which
  /// bounds leave out.
  int bound(int from, int to, Statistics<?> bounds) {
    if (from == to) {
      return 0;
    }
    switch (physical) {
      case FLOAT, DOUBLE -> {
        return boundFloats(from, to, bounds);
      }
      case INT32, INT64 -> boundIntegers(from, to, bounds);
      case BYTE_ARRAY -> boundStrings(from, to, bounds);
      case BOOLEAN ->
          IntStream.range(from, to).forEach(value -> bounds.updateStats(bytes[value] != 0));
      case FIXED_LEN_BYTE_ARRAY, INT96 ->
          IntStream.range(from, to).forEach(value -> bounds.updateStats(binary(value)));
    }
    return 0;
  }

  private void boundIntegers(int from, int to, Statistics<?> bounds) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int value = from; value < to; value++) {
      min = Math.min(min, word(value));
      max = Math.max(max, word(value));
    }
    for (long bound : new long[] {min, max}) {
      if (physical == Type.INT32) {
        bounds.updateStats((int) bound);
      } else {
        bounds.updateStats(bound);
      }
    }
  }

  /// A bound of zero covers both zeros, as the format asks.
  private int boundFloats(int from, int to, Statistics<?> bounds) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    int nans = 0;
    for (int value = from; value < to; value++) {
      double real =
          width == Float.BYTES
              ? Float.intBitsToFloat((int) word(value))
              : Double.longBitsToDouble(word(value));
      min = real < min ? real : min;
      max = real > max ? real : max;
      nans += Double.isNaN(real) ? 1 : 0;
    }
    if (min <= max) {
      for (double bound : new double[] {min == 0 ? -0.0 : min, max == 0 ? 0.0 : max}) {
        if (physical == Type.FLOAT) {
          bounds.updateStats((float) bound);
        } else {
          bounds.updateStats(bound);
        }
      }
    }
    return nans;
  }

  private void boundStrings(int from, int to, Statistics<?> bounds) {
    int min = from;
    int max = from;
    for (int value = from + 1; value < to; value++) {
      if (compareStrings(value, min) < 0) {
        min = value;
      } else if (compareStrings(value, max) > 0) {
        max = value;
      }
    }
    bounds.updateStats(binary(min));
    bounds.updateStats(binary(max));
  }

  private int compareStrings(int first, int second) {
    return Arrays.compareUnsigned(
        bytes,
        offset(first) + Integer.BYTES,
        stringEnds[first],
        bytes,
        offset(second) + Integer.BYTES,
        stringEnds[second]);
  }

  /// A view of a value, without a string's length.
  private Binary binary(int value) {
    int start = offset(value) + (width == 0 ? Integer.BYTES : 0);
    return Binary.fromReusedByteArray(bytes, start, offset(value + 1) - start);
  }

  private boolean isWord() {
    return width == Integer.BYTES || width == Long.BYTES;
  }

  private long word(int value) {
    return width == Integer.BYTES
        ? (int) INT.get(bytes, value * Integer.BYTES)
        : (long) LONG.get(bytes, value * Long.BYTES);
  }

  /// Returns where the string's own bytes go.
  private int extendByString(int size) {
    if (count == stringEnds.length) {
      stringEnds = Arrays.copyOf(stringEnds, Math.max(16, 2 * count));
    }
    int at = extend(1, (long) Integer.BYTES + size);
    stringEnds[count - 1] = length;
    INT.set(bytes, at, size);
    return at + Integer.BYTES;
  }

  private int extend(int values, long size) {
    int at = length;
    length = Math.toIntExact(at + size);
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, bytes.length + bytes.length / 2));
    }
    count += values;
    return at;
  }
}
