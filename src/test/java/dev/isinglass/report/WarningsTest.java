package dev.isinglass.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class WarningsTest {
  @Test
  void manyOfOneCodeAreCutShortAndHideNoOther() {
    Warnings warnings = new Warnings();
    for (int file = 0; file < 1000; file++) {
      warnings.add(new Warning(Warning.Code.LINES_LEFT_OUT, file + "x".repeat(5000)));
    }
    warnings.add(new Warning(Warning.Code.STALE_VIEW, "v"));

    assertThat(warnings.list()).hasSize(22).endsWith(new Warning(Warning.Code.STALE_VIEW, "v"));
    assertThat(warnings.list().getFirst().detail()).hasSize(1000);
    assertThat(warnings.list().get(20).detail()).contains("more");
  }

  @Test
  void aTableThatIsReadTwiceWarnsOnce() throws IOException {
    try (TestEngine engine = new TestEngine()) {
      Files.writeString(engine.data().resolve("t.csv"), "Survey of 2024\n\nk,v\n1,2\n3,4\n");

      assertThat(engine.query("SELECT k FROM t UNION ALL SELECT v FROM t").report().warnings())
          .singleElement()
          .satisfies(
              warning -> {
                assertThat(warning.code()).isEqualTo(Warning.Code.LINES_LEFT_OUT);
                assertThat(warning.detail()).startsWith("t.csv:1-2: This is a title");
              });
      assertThat(engine.query("SELECT 1").report().warnings()).isEmpty();
    }
  }
}
