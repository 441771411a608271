package dev.isinglass.cluster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What needs no Spark. `OnSparkSuite` has the rest.
class SparkTransportTest {
  @TempDir private Path home;

  @BeforeEach
  void makeAnEmptyInstallation() throws IOException {
    Files.createDirectory(home.resolve("jars"));
  }

  @Test
  void aMasterThatDoesNotAnswerIsGivenUpWithoutADriver() throws IOException {
    // Bound and never listening, so that the port is ours and refuses.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String master = "spark://127.0.0.1:" + closed.getLocalPort();
      try (SparkTransport transport = new SparkTransport(settings(master), 1 << 20)) {
        assertThatThrownBy(() -> transport.link(() -> {}))
            .hasMessage("the master " + master + " cannot be reached");
        assertThat(transport.slots()).isZero();
      }
    }
  }

  @Test
  void anInstallationThatTheDriverDoesNotCompileAgainstIsNamedAsTheCause() {
    try (SparkTransport transport = new SparkTransport(settings("local[1]"), 1 << 20)) {
      assertThatThrownBy(() -> transport.link(() -> {}))
          .hasMessageContaining("must be 4.2 or later");
    }
  }

  @Test
  void settingsThatCannotWorkAreRefusedWithoutBeingQuoted() {
    assertThatThrownBy(() -> settings("spark://me:hunter2@master:7077"))
        .hasMessageContaining("spark://HOST:PORT")
        .message()
        .doesNotContain("hunter2");
    assertThatThrownBy(
            () -> new SparkSettings("local", home.resolve("jars"), home, Duration.ofMinutes(1)))
        .hasMessageContaining("is no Spark installation");
  }

  @Test
  void theDriverListensOnLoopbackOnlyIfTheWholeClusterIsThere() throws IOException {
    assertThat(SparkProperties.of(settings("local[2]"), 1L << 30, home))
        .containsEntry("spark.driver.bindAddress", "127.0.0.1")
        .containsEntry("spark.executor.memoryOverhead", "1408m");
    assertThat(SparkProperties.of(settings("spark://a.invalid:7077,b.invalid:7077"), 1, home))
        .doesNotContainKey("spark.driver.bindAddress");
  }

  private SparkSettings settings(String master) {
    return new SparkSettings(master, home, home.resolve("state"), Duration.ofMinutes(5));
  }
}
