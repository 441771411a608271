package dev.isinglass.sql.logic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A slice of SQLite's logic tests; [LogicTests#main] runs the whole.
class LogicSliceTest {
  @ParameterizedTest
  @CsvSource({
    "select1, 0.1",
    "select2, 0.1",
    "select3, 0.03",
    "select4, 0.02",
    "select5, 0.03",
    "random/aggregates/slt_good_0, 0.01",
    "random/expr/slt_good_0, 0.01",
    "random/groupby/slt_good_0, 0.01",
    "random/select/slt_good_0, 0.01",
    "index/view/10/slt_good_1, 0.005",
    "index/in/10/slt_good_0, 0.005"
  })
  void theSampleGivesSqlitesAnswers(String file, double share) throws IOException {
    try (TestEngine engine = new TestEngine()) {
      LogicTests tests = new LogicTests(engine);
      tests.run("test/" + file + ".test", share);

      assertThat(tests.failures()).isEmpty();
      assertThat(tests.counts().get(LogicTests.PASSED)).isGreaterThan(10);
    }
  }
}
