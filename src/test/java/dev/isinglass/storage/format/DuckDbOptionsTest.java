package dev.isinglass.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DuckDbOptionsTest {
  @Test
  void whatIsDoneAnywayIsAcceptedAndNothingElse() throws IOException {
    try (TestEngine engine = new TestEngine()) {
      Files.writeString(engine.data().resolve("t.csv"), "v\n1\n");
      engine.store("p", 10, "SELECT 1 AS v");
      String common = "hive_partitioning = 1, union_by_name = true, filename = false";
      for (String from :
          List.of(
              "read_parquet('p*', file_row_number = false, ",
              "read_csv('t.csv', AUTO_DETECT = TRUE, sample_size = -1, header = 1, new_line = '\\n', compression = 'auto', ignore_errors = false, ")) {
        assertThat(engine.query("SELECT v FROM " + from + common + ")").rows())
            .containsExactly(List.of(1L));
      }
      assertThat(DuckDbOptions.without("read_arrow", Map.of("union_by_name", "true"))).isEmpty();
      Map.of(
              "hive_partitioning = false", "always give columns",
              "filename = true", "_file",
              "ignore_errors = true", "fails the query",
              "file_row_number = false", "has no option")
          .forEach(
              (option, reason) ->
                  assertThatThrownBy(
                          () -> engine.query("SELECT * FROM read_csv('t.csv', " + option + ")"))
                      .hasMessageContaining(reason));
    }
  }
}
