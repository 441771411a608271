package dev.isinglass.http.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryLogTest {
  @Test
  void sqlCannotForgeALogLine(@TempDir Path data, @TempDir Path state) {
    try (Engine engine = Engine.builder(data, state).build()) {
      engine.query("SELECT 1 -- \"\n-- query id=forged\n" + " ".repeat(5000));
      assertThat(QueryLog.line(engine.history().reports().getFirst()))
          .hasLineCount(1)
          .hasSizeLessThan(600)
          .contains(
              "state=FINISHED code=- rows=1", "sql=\"SELECT 1 -- \\\"\\n-- query id=forged\\n");
    }
  }
}
