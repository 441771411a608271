package dev.isinglass.http.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
  /// At start a failing warm-up is only logged, so this is what keeps its queries valid.
  @Test
  void oneWholePassRunsHoweverShortTheTime(@TempDir Path folder) throws IOException {
    assertThat(new WarmUp(folder, Duration.ZERO).rehearse()).isEqualTo(WarmUp.QUERIES.size());
  }
}
