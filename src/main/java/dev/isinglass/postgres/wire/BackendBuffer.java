package dev.isinglass.postgres.wire;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// The bytes of the server's messages, until they are sent. Numbers are big-endian.
public final class BackendBuffer {
  private static final int FULL_BYTES = 64 << 10;
  private static final int FIRST_BYTES = 4 << 10;
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  /// The two digits of each number below 100.
  private static final short[] PAIRS = new short[100];

  static {
    for (int number = 0; number < PAIRS.length; number++) {
      PAIRS[number] = (short) ((('0' + number / 10) << 8) | ('0' + number % 10));
    }
  }

  private byte[] bytes = new byte[FIRST_BYTES];
  private int size;

  /// Where the last whole message ends.
  private int whole;

  /// Starts a message. One that was begun and never ended, for a failure, is dropped.
  public BackendBuffer begin(char type) {
    size = whole;
    return put(type).int32(0);
  }

  public void end() {
    INT.set(bytes, whole + 1, size - whole - 1);
    whole = size;
  }

  /// Whether it is time to send.
  public boolean isFull() {
    return whole >= FULL_BYTES;
  }

  /// Sends the whole messages, and waits while the client does not read.
  public void sendTo(ClientLink link) throws IOException {
    int length = whole;
    size = 0;
    whole = 0;
    link.write(bytes, length);
    if (bytes.length > 4 * FULL_BYTES) {
      bytes = new byte[FIRST_BYTES];
    }
  }

  /// Starts a value whose length is not known yet; [#endValue] takes what this returns.
  public int beginValue() {
    return reserve(Integer.BYTES);
  }

  public void endValue(int begun) {
    INT.set(bytes, begun, size - begun - Integer.BYTES);
  }

  /// Where the next byte goes.
  public int position() {
    return size;
  }

  /// Removes the text that has been written since a [#position], and returns it.
  public String takeBack(int position) {
    String text = new String(bytes, position, size - position, StandardCharsets.UTF_8);
    size = position;
    return text;
  }

  public BackendBuffer put(int oneByte) {
    int at = reserve(1);
    bytes[at] = (byte) oneByte;
    return this;
  }

  public BackendBuffer int16(int value) {
    int at = reserve(Short.BYTES);
    SHORT.set(bytes, at, (short) value);
    return this;
  }

  public BackendBuffer int32(int value) {
    int at = reserve(Integer.BYTES);
    INT.set(bytes, at, value);
    return this;
  }

  public BackendBuffer int64(long value) {
    int at = reserve(Long.BYTES);
    LONG.set(bytes, at, value);
    return this;
  }

  public BackendBuffer copy(Buffer from, long offset, int length) {
    int at = reserve(length);
    MemorySegment.copy(from.segment(), ValueLayout.JAVA_BYTE, offset, bytes, at, length);
    return this;
  }

  public BackendBuffer utf8(String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    int at = reserve(encoded.length);
    System.arraycopy(encoded, 0, bytes, at, encoded.length);
    return this;
  }

  /// Text that a zero ends, and that therefore cannot hold one.
  public BackendBuffer text(String text) {
    return utf8(text.replace('\0', '\uFFFD')).put(0);
  }

  /// The last `count` decimal digits of a number that is not positive, without its sign. Only the
  /// negative numbers hold the magnitude of every `long`.
  public BackendBuffer digitsOfNegative(long negative, int count) {
    int first = reserve(count);
    int at = first + count;
    for (; at - first >= 2; at -= 2) {
      long rest = negative / 100;
      SHORT.set(bytes, at - 2, PAIRS[(int) (rest * 100 - negative)]);
      negative = rest;
    }
    if (at > first) {
      bytes[first] = (byte) ('0' - negative % 10);
    }
    return this;
  }

  /// Puts a decimal point before the last digits.
  public void insertPoint(int digits) {
    int point = reserve(1) - digits;
    System.arraycopy(bytes, point, bytes, point + 1, digits);
    bytes[point] = '.';
  }

  /// Returns where the room starts. It may replace [#bytes].
  private int reserve(int count) {
    int at = size;
    if (count > bytes.length - at) {
      grow((long) at + count);
    }
    size = at + count;
    return at;
  }

  private void grow(long needed) {
    Values.checkBoxable(needed);
    bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(needed, bytes.length * 3L / 2)));
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }
}
