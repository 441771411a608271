package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/// Finds this machine's devices. Discovery never throws: a device that cannot be used says why.
public final class Devices {
  public static final String CPU = "cpu";
  public static final String METAL = "metal";

  private static final Duration SELF_TEST_TIMEOUT = Duration.ofSeconds(60);

  /// For one command buffer, including its wait behind other queries' work.
  private static final Duration GPU_TIMEOUT = Duration.ofSeconds(20);

  private Devices() {}

  /// `metal`, then `cpu`: the best first, available or not. The first call loads the library and
  /// runs the self-tests, which on a Mac takes seconds; later calls return the same devices.
  public static List<Device> discover() {
    return Discovered.DEVICES;
  }

  static Device cpu(NativeFiles files, int threads) {
    try {
      files.loadLibrary();
      Device device =
          NativeDevice.available(CPU, Bridge.openCpu(threads), "passed: sorted known keys");
      sortKnownKeys(device);
      return device;
    } catch (DeviceException e) {
      return NativeDevice.unavailable(CPU, e);
    }
  }

  private static Device systemMetal(NativeFiles files) {
    return files.isMacOs()
        ? metal(files, "", SELF_TEST_TIMEOUT)
        : NativeDevice.unavailable(METAL, new DeviceException("Metal needs macOS"));
  }

  /// This process touches Metal only after the self-test has survived it.
  static Device metal(NativeFiles files, String runtimeLibrary, Duration selfTestTimeout) {
    try {
      files.loadLibrary();
      String result = SelfTest.run(files, runtimeLibrary, selfTestTimeout);
      long handle = Bridge.openMetal(runtimeLibrary, GPU_TIMEOUT.toMillis());
      return NativeDevice.available(METAL, handle, "passed: " + result);
    } catch (DeviceException e) {
      return NativeDevice.unavailable(METAL, e);
    }
  }

  private static void sortKnownKeys(Device device) throws DeviceException {
    long[] keys = {7, -1, 0, 7, 3};
    try (DeviceSession session = device.open(() -> {})) {
      MemorySegment words = session.allocate(JAVA_LONG.scale(0, keys.length));
      MemorySegment order = session.allocate(JAVA_INT.scale(0, keys.length));
      words.copyFrom(MemorySegment.ofArray(keys));
      session.sort(Keys.of(keys.length, words), order);
      if (!Arrays.equals(order.toArray(JAVA_INT), new int[] {2, 4, 0, 3, 1})) {
        throw new DeviceException("the self-test failed: known keys were sorted wrongly");
      }
    }
  }

  private static final class Discovered {
    static final NativeFiles FILES = NativeFiles.ofThisPlatform();
    static final List<Device> DEVICES =
        List.of(systemMetal(FILES), cpu(FILES, Runtime.getRuntime().availableProcessors()));
  }
}
