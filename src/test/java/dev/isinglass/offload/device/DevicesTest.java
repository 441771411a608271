package dev.isinglass.offload.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.offload.device.DeviceStatus.Available;
import dev.isinglass.offload.device.DeviceStatus.Unavailable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Discovery and the self-test.
class DevicesTest {
  private static final Duration PATIENT = Duration.ofMinutes(2);

  @Test
  void listsMetalThenCpuAndNeverTheEmulator() {
    TestDevices.cpu();
    List<Device> devices = Devices.discover();
    assertThat(devices).extracting(Device::name).containsExactly("metal", "cpu");
    assertThat(((Available) devices.getLast().status()).readsEngineMemory()).isTrue();
    assertThat(devices.getFirst().status().toString()).doesNotContain("Emulator");
    if (!NativeFiles.ofThisPlatform().isMacOs()) {
      assertThat(reason(devices.getFirst())).isEqualTo("Metal needs macOS");
    }
  }

  @Test
  void saysWhichLibraryIsMissing() {
    Device cpu = TestDevices.withoutLibrary();
    assertThat(reason(cpu)).startsWith("the native library is missing");
    assertThatThrownBy(() -> cpu.open(() -> {}))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining(reason(cpu));
    assertThat(reason(TestDevices.metalWithoutFramework()))
        .contains("a library is missing", "/no/such/Metal");
  }

  @Test
  void passesTheSelfTestOnAGpuThatIsNotTheDefault() {
    var status = (Available) discover("NO_DEFAULT_GPU", PATIENT).status();
    assertThat(status.selfTest())
        .startsWith("passed: sort, group, reduce, match, select and gather");
  }

  @ParameterizedTest
  @CsvSource({
    "NO_GPU, the self-test failed: Metal finds no GPU",
    "COMPILE_ERROR, the kernels do not compile: injected syntax error",
    "PIPELINE_ERROR, injected pipeline failure",
    "ALLOCATION_REFUSED, allocation refused",
    "COMMAND_BUFFER_ERROR, command buffer error",
    "CRASH, the self-test crashed with status 134",
    "SKIP_loadSortKeys, sort differs from the cpu device",
    "SKIP_gatherInts, group differs from the cpu device",
    "SKIP_narrowSums, reduce differs from the cpu device",
    "SKIP_writePairs, match differs from the cpu device",
    "SKIP_pushIsNull, select differs from the cpu device",
    "SKIP_gatherBits, gather differs from the cpu device"
  })
  void switchesMetalOffWithTheReason(String fault, String reason) {
    assertThat(reason(discover(fault, PATIENT))).contains(reason);
  }

  @Test
  void endsASelfTestThatHangs() {
    assertThat(reason(discover("HANG", Duration.ofMillis(300)))).contains("the self-test hung");
  }

  private static Device discover(String fault, Duration timeout) {
    try (var library = EmulatedMetal.copyOfDouble(fault)) {
      return Devices.metal(NativeFiles.ofThisPlatform(), library.path().toString(), timeout);
    }
  }

  private static String reason(Device device) {
    return ((Unavailable) device.status()).reason();
  }
}
