package dev.isinglass.offload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongTextSortTest {
  private static final TestEngine ENGINE =
      new TestEngine(builder -> builder.devices(List.of(TestDevices.metal(), TestDevices.cpu())))
          .withSampleTables();
  private static final String DIGITS = "CAST(id * 7919 % 211 AS VARCHAR)";

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat('p', 40 + id * 0)",
        "repeat('p', 40) || #",
        "repeat('ü', id % 23) || #",
        "repeat('p', id % 64)",
        "CASE WHEN id % 5 > 0 THEN repeat('p', 30) || # END",
        "CASE WHEN id % 9 = 0 THEN repeat('1', 600) ELSE '' END || #",
        "CASE WHEN id = 77 THEN repeat('1', 600) WHEN id % 3 = 0 THEN # END",
        "repeat('p', 500) || #"
      })
  void sortsAsTheEngineDoes(String form) {
    String text = form.replace("#", DIGITS);
    for (String keys : List.of("?", "? DESC NULLS FIRST", "id % 3, ? DESC NULLS LAST, id % 2")) {
      expect(keys.replace("?", text), "cpu");
    }
    expect(text + " DESC", "metal");
  }

  @Test
  void manyLongKeysShareTheWords() {
    String key = "repeat('p', id %% %d * 100)";
    expect(String.join(", ", key.formatted(2), key.formatted(3), key.formatted(7)), "cpu");
  }

  private static void expect(String keys, String device) {
    String sql = "SELECT id FROM obs WHERE id < 500 ORDER BY " + keys;
    QueryResult result =
        ENGINE.query(sql, QueryOptions.DEFAULT.withOffload(OffloadMode.ALL).withDevice(device));
    Answers.assertSame(sql, result.rows(), ENGINE.query(sql, QueryOptions.PLAIN).rows(), true);
    assertThat(result.report().offload())
        .extracting(OffloadDecision::outcome)
        .containsOnly(OffloadDecision.Outcome.TAKEN);
  }
}
