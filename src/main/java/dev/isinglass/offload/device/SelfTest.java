package dev.isinglass.offload.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.isinglass.offload.device.NativeFiles.Extracted;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/// Runs the program that `self_test.cpp` builds, which compares each Metal kernel with `cpu`.
final class SelfTest {
  private static final int MAX_OUTPUT_BYTES = 2000;

  private SelfTest() {}

  /// Returns what passed, or throws why not: a difference, an error, a crash or a hang.
  static String run(NativeFiles files, String runtimeLibrary, Duration timeout)
      throws DeviceException {
    try (Extracted program = files.extract("self-test.bin")) {
      // A file, unlike a pipe, never fills up and blocks the child.
      Path output = program.path().resolveSibling("output");
      try {
        Process child =
            new ProcessBuilder(program.path().toString(), runtimeLibrary)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        return resultOf(exitStatus(child, timeout), output);
      } finally {
        Files.deleteIfExists(output);
      }
    } catch (IOException e) {
      throw new DeviceException("the self-test could not run: " + e.getMessage(), e);
    }
  }

  private static int exitStatus(Process child, Duration timeout) throws DeviceException {
    try {
      if (!child.waitFor(timeout)) {
        throw new DeviceException("the self-test hung for " + timeout.toMillis() + " ms");
      }
      return child.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DeviceException("the self-test was interrupted", e);
    } finally {
      child.destroyForcibly();
    }
  }

  private static String resultOf(int status, Path output) throws DeviceException, IOException {
    try (InputStream content = Files.newInputStream(output)) {
      String text = new String(content.readNBytes(MAX_OUTPUT_BYTES), UTF_8).strip();
      return switch (status) {
        case 0 -> text;
        case 1 -> throw new DeviceException("the self-test failed: " + text);
        default ->
            throw new DeviceException(
                ("the self-test crashed with status " + status + ". " + text).strip());
      };
    }
  }
}
