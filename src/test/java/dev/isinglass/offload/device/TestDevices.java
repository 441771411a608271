package dev.isinglass.offload.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/// Devices for tests. What they need is built on first use, and kept under `target`.
public final class TestDevices {
  private TestDevices() {}

  /// The real `cpu` device, with three threads whatever the machine has.
  public static Device cpu() {
    return Cpu.DEVICE;
  }

  /// The `metal` device of a shared [EmulatedMetal]; make one of your own to inject faults. With
  /// `-Disinglass.test.gpu=true` it is this Mac's real GPU instead, which must be available.
  public static Device metal() {
    return Metal.DEVICE;
  }

  /// A `metal` device whose self-test found no Metal library to load.
  public static Device metalWithoutFramework() {
    cpu();
    return Devices.metal(NativeFiles.ofThisPlatform(), "/no/such/Metal", Duration.ofMinutes(1));
  }

  private static Device realGpu() {
    cpu();
    Device gpu = Devices.discover().getFirst();
    if (gpu.status() instanceof DeviceStatus.Unavailable(String reason)) {
      throw new IllegalStateException("There is no GPU to test: " + reason);
    }
    return gpu;
  }

  /// A `cpu` device as on a machine whose build has no native library.
  public static Device withoutLibrary() {
    return Devices.cpu(new NativeFiles("/native/no-such-platform/"), 1);
  }

  static synchronized void run(String script) {
    try {
      var builder = new ProcessBuilder("bash", script).redirectErrorStream(true);
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(script + " failed:\n" + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Metal {
    static final Device DEVICE =
        Boolean.getBoolean("isinglass.test.gpu") ? realGpu() : new EmulatedMetal().device();
  }

  private static final class Cpu {
    static {
      run("src/main/native/build.sh");
    }

    static final Device DEVICE = Devices.cpu(NativeFiles.ofThisPlatform(), 3);
  }
}
