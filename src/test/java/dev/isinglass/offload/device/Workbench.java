package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A session for one kernel call. It moves arrays in and out, and checks what every kernel
/// promises: inputs stay as they were, nothing is written around a buffer, and scratch is as
/// announced.
final class Workbench implements AutoCloseable {
  private static final int GUARD_BYTES = 24;
  private static final byte POISON = (byte) 0xA5;

  private record Input(MemorySegment segment, MemorySegment content) {}

  final DeviceSession session;
  private final List<MemorySegment> guards = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private long allocated;

  Workbench(Device device) throws DeviceException {
    session = device.open(() -> {});
  }

  /// A poisoned slice from the middle of a buffer.
  MemorySegment output(long bytes) throws DeviceException {
    MemorySegment buffer = session.allocate(bytes + 2 * GUARD_BYTES).fill(POISON);
    allocated += buffer.byteSize();
    guards.add(buffer.asSlice(0, GUARD_BYTES));
    guards.add(buffer.asSlice(GUARD_BYTES + bytes));
    return buffer.asSlice(GUARD_BYTES, bytes);
  }

  MemorySegment input(MemorySegment content) throws DeviceException {
    MemorySegment segment = output(content.byteSize()).copyFrom(content);
    inputs.add(new Input(segment, content));
    return segment;
  }

  MemorySegment input(long[] values) throws DeviceException {
    return input(MemorySegment.ofArray(values));
  }

  MemorySegment input(int[] values) throws DeviceException {
    return input(MemorySegment.ofArray(values));
  }

  @Nullable MemorySegment bitmap(boolean @Nullable [] present) throws DeviceException {
    return present == null ? null : input(MemorySegment.ofArray(pack(present)));
  }

  Keys keys(long[][] columns) throws DeviceException {
    List<MemorySegment> words = new ArrayList<>();
    for (long[] column : columns) {
      words.add(input(column));
    }
    return new Keys(words, columns[0].length);
  }

  static byte[] pack(boolean[] bits) {
    byte[] bytes = new byte[Math.ceilDiv(bits.length, 8)];
    for (int i = 0; i < bits.length; i++) {
      bytes[i / 8] |= (byte) ((bits[i] ? 1 : 0) << (i % 8));
    }
    return bytes;
  }

  static int[] ints(MemorySegment segment, int count) {
    return segment.asSlice(0, 4L * count).toArray(JAVA_INT);
  }

  static long[] longs(MemorySegment segment) {
    return segment.toArray(JAVA_LONG);
  }

  void verify(Kernel kernel, int rows, int secondSize) {
    assertThat(session.peakBytes() - allocated)
        .as("scratch of %s for %d and %d", kernel, rows, secondSize)
        .isLessThanOrEqualTo(session.scratchBytes(kernel, rows, secondSize));
    for (MemorySegment guard : guards) {
      assertThat(guard.toArray(JAVA_BYTE)).as("bytes around a buffer").containsOnly(POISON);
    }
    for (Input input : inputs) {
      assertThat(input.segment().mismatch(input.content()))
          .as("first changed byte of an input")
          .isEqualTo(-1);
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
