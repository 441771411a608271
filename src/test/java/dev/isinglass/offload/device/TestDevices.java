package dev.isinglass.offload.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;

/// Devices for tests. What they need is built on first use, and kept under `target`.
public final class TestDevices {
  private TestDevices() {}

  /// The real `cpu` device, with three threads whatever the machine has.
  public static Device cpu() {
    return Cpu.DEVICE;
  }

  /// A `cpu` device as on a machine whose build has no native library.
  public static Device withoutLibrary() {
    return Devices.cpu(new NativeFiles("/native/no-such-platform/"), 1);
  }

  static void run(String script) {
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

  private static final class Cpu {
    static {
      run("src/main/native/build.sh");
    }

    static final Device DEVICE = Devices.cpu(NativeFiles.ofThisPlatform(), 3);
  }
}
