package dev.isinglass.http.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapWatchTest {
  @Test
  void aHeapThatStaysFullEndsTheProcessButOneOversizedArrayDoesNot() throws Exception {
    Process leaking = launch("leak");
    assertThat(new String(leaking.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .contains("The Java heap stays full");
    assertThat(leaking.waitFor()).isEqualTo(HeapWatch.EXIT_STATUS);
    assertThat(launch("array").waitFor()).isZero();
  }

  private static Process launch(String mistake) throws Exception {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx16m",
            "-XX:+UseParallelGC",
            "-cp",
            home(HeapWatch.class) + File.pathSeparator + home(Culprit.class),
            Culprit.class.getName(),
            mistake)
        .redirectErrorStream(true)
        .start();
  }

  private static Path home(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static final class Culprit {
    private static final List<byte[]> KEPT = new ArrayList<>();

    public static void main(String[] arguments) throws InterruptedException {
      Thread watch = HeapWatch.start(20);
      boolean leak = arguments[0].equals("leak");
      watch.join(1);
      try {
        while (KEPT.add(new byte[leak ? 10_000 : 1 << 30])) {}
      } catch (OutOfMemoryError _) {
        watch.join(leak ? 60_000 : 300);
      }
    }
  }
}
