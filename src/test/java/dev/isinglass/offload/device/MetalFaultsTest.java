package dev.isinglass.offload.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.offload.device.EmulatedMetal.Fault;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The host under faults: it names the cause, breaks none of Metal's rules, leaks nothing and
/// recovers.
class MetalFaultsTest {
  private final EmulatedMetal metal = new EmulatedMetal();
  private long objectsAtRest;

  @BeforeEach
  void countObjects() {
    objectsAtRest = metal.liveObjects();
  }

  @AfterEach
  void recoversAndLeavesNothingBehind() throws DeviceException {
    metal.heal();
    join();
    assertThat(metal.violations()).isEmpty();
    assertThat(metal.liveObjects()).isEqualTo(objectsAtRest);
  }

  @Test
  void survivesARefusalOfEachAllocation() {
    assertThat(failuresUntilSuccess(Fault.ALLOCATION_REFUSED, "allocation refused"))
        .isGreaterThan(10);
  }

  @Test
  void survivesAnErrorInEachCommandBuffer() {
    assertThat(failuresUntilSuccess(Fault.COMMAND_BUFFER_ERROR, "command buffer error: injected"))
        .isGreaterThan(2);
  }

  @Test
  void givesUpOnStalledWorkAndQueuesNothingBehindIt() {
    metal.inject(Fault.TIME_OUT);
    assertThatThrownBy(this::join).hasMessage("the GPU timed out after 50 ms");
    assertThatThrownBy(this::join).hasMessageContaining("still busy with work that timed out");
  }

  @Test
  void refusesABufferOverTheLimit() throws DeviceException {
    var limits = (DeviceStatus.Available) metal.device().status();
    try (DeviceSession session = metal.device().open(() -> {})) {
      assertThatThrownBy(() -> session.allocate(limits.maxBufferBytes() + 1))
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("largest buffer");
    }
  }

  @Test
  void refusesMemoryThatIsNotItsOwn() throws DeviceException {
    assertThat(((DeviceStatus.Available) metal.device().status()).readsEngineMemory()).isFalse();
    try (var bench = new Workbench(metal.device());
        Arena arena = Arena.ofConfined()) {
      Keys keys = Keys.of(2, arena.allocate(16, 8));
      assertThatThrownBy(() -> bench.session.sort(keys, bench.output(8)))
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("not its session's");
    }
  }

  private int failuresUntilSuccess(Fault fault, String cause) {
    for (int spared = 0; ; spared++) {
      metal.inject(fault, spared);
      try {
        join();
        return spared;
      } catch (DeviceException e) {
        assertThat(e).hasMessageContaining(cause);
      }
    }
  }

  private void join() throws DeviceException {
    try (var bench = new Workbench(metal.device())) {
      var probe = new MatchSide(bench.keys(new long[][] {{3, 1, 9}}), null, true);
      var build = new MatchSide(bench.keys(new long[][] {{1, 2, 3}}), null, true);
      MemorySegment probeRows = bench.output(16);
      MemorySegment buildRows = bench.output(16);
      bench.session.match(probe, build).write(probeRows, buildRows);
      assertThat(Workbench.ints(probeRows, 4)).containsExactly(0, 1, 2, -1);
      assertThat(Workbench.ints(buildRows, 4)).containsExactly(2, 0, -1, 1);
    }
  }
}
