package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// A caller's mistake is an exception, never a wild access in native code.
class NativeSessionTest {
  private final DeviceSession session;

  NativeSessionTest() throws DeviceException {
    session = TestDevices.cpu().open(() -> {});
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void rejectsShortMisalignedHeapAndFreedSegments() throws DeviceException {
    MemorySegment buffer = session.allocate(64);
    MemorySegment order = session.allocate(16);
    MemorySegment freed = session.allocate(64);
    session.release(freed);
    for (MemorySegment words :
        List.of(
            buffer.asSlice(0, 31), buffer.asSlice(4), MemorySegment.ofArray(new long[4]), freed)) {
      assertThatIllegalArgumentException().isThrownBy(() -> session.sort(Keys.of(4, words), order));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> session.sort(Keys.of(5, buffer), order));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> session.gather(3, buffer, order, 1, buffer));
    assertThatIllegalArgumentException().isThrownBy(() -> session.release(buffer.asSlice(8)));
  }

  @Test
  void closingEndsItsBuffers() throws DeviceException {
    MemorySegment buffer = session.allocate(8 << 20);
    session.close();
    assertThat(session.peakBytes()).isEqualTo(8 << 20);
    assertThatIllegalStateException().isThrownBy(() -> buffer.get(JAVA_LONG, 0));
    assertThatIllegalStateException().isThrownBy(() -> session.allocate(8));
  }

  @Test
  void refusesMoreMemoryThanTheMachineHas() {
    assertThatThrownBy(() -> session.allocate(Long.MAX_VALUE))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("allocation refused");
  }

  @Test
  void gathersARangeInTheEnginesOwnMemory() throws DeviceException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment source = arena.allocateFrom(JAVA_LONG, 10, 11, 12);
      MemorySegment rows = arena.allocateFrom(JAVA_INT, 1, 2, 0, 3, -1);
      MemorySegment target = arena.allocate(JAVA_LONG, 4);
      session.gather(8, source, rows.asSlice(4), 4, target);
      assertThat(target.toArray(JAVA_LONG)).containsExactly(12, 10, 0, 0);
      assertThat(session.peakBytes()).isZero();
    }
  }
}
