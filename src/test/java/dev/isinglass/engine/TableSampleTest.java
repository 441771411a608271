package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSampleTest {
  private static final int ROWS = 300_000;
  private static final TestEngine ONE = new TestEngine(builder -> builder.threads(1));
  private static final TestEngine MANY = new TestEngine(builder -> builder.threads(8));

  @BeforeAll
  static void write() throws IOException {
    String numbers = "SELECT n, n % 2 AS odd FROM generate_series(1, " + ROWS + ") g(n)";
    ONE.store("whole", ROWS, numbers);
    ONE.store("grouped", 10_000, numbers);
    Files.writeString(
        ONE.data().resolve("text.csv"),
        IntStream.rangeClosed(1, ROWS)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining("\n", "n\n", "\n")));
    for (String file : List.of("whole.parquet", "grouped.parquet", "text.csv")) {
      Files.copy(ONE.data().resolve(file), MANY.data().resolve(file));
    }
  }

  @AfterAll
  static void close() {
    ONE.close();
    MANY.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      whole TABLESAMPLE BERNOULLI (10) | 29400 | 30600
      grouped TABLESAMPLE 10% | 29400 | 30600
      whole TABLESAMPLE SYSTEM (30 PERCENT) | 50000 | 130000
      grouped g TABLESAMPLE SYSTEM (30) | 50000 | 130000
      text TABLESAMPLE SYSTEM (30) | 50000 | 130000
      grouped TABLESAMPLE (70 ROWS) | 70 | 70
      (SELECT n % 5000 * 60 AS n, count(*) FROM whole GROUP BY 1) TABLESAMPLE BERNOULLI (10) | 420 | 580
      (SELECT odd * 100000 AS n FROM grouped WHERE n <= 5000) TABLESAMPLE BERNOULLI (10) | 420 | 580
      """)
  void aSeedFixesTheRows(String source, int least, int most) {
    String from = " FROM " + source + " REPEATABLE (7)";
    List<List<Object>> sample =
        ONE.query("SELECT n" + from + " ORDER BY n", QueryOptions.PLAIN).rows();
    assertThat(sample).hasSizeBetween(least, most);
    List<List<Object>> late =
        sample.stream().filter(row -> (Long) row.getFirst() > 55_555).toList();
    for (QueryOptions mode : TestEngine.MODES) {
      assertThat(MANY.query("SELECT n" + from + " WHERE n > 55555 ORDER BY n", mode).rows())
          .isEqualTo(late);
      assertThat(MANY.query("SELECT count(*)" + from, mode).rows())
          .containsExactly(List.of((long) sample.size()));
    }
    assertThat(ONE.query("SELECT n FROM " + source + " REPEATABLE (8) ORDER BY n").rows())
        .isNotEqualTo(sample);
  }

  @ParameterizedTest
  @ValueSource(strings = {"grouped", "(SELECT n FROM grouped WHERE n < 9000)"})
  void withoutASeedEachQueryDrawsAfresh(String source) {
    String sql = "SELECT n FROM " + source + " TABLESAMPLE (20 ROWS)";
    assertThat(ONE.query(sql).rows()).hasSize(20).isNotEqualTo(ONE.query(sql).rows());
  }

  @Test
  void filtersStillPruneAndSystemSkipsRuns() {
    assertThat(rowsRead("grouped TABLESAMPLE BERNOULLI (50) WHERE n < 100"))
        .isLessThanOrEqualTo(10_000);
    assertThat(rowsRead("whole TABLESAMPLE SYSTEM (5) REPEATABLE (1)")).isLessThan(ROWS / 8);
  }

  @Test
  void theEndsKeepNoneAndAll() {
    String sql = "SELECT count(*), min(g._file) FROM grouped g TABLESAMPLE SYSTEM (?)";
    QueryRequest request = QueryRequest.of(sql, QueryOptions.DEFAULT);
    assertThat(ONE.engine().query(request.withParams(List.of(0))).rows().getFirst())
        .containsExactly(0L, null);
    assertThat(ONE.engine().query(request.withParams(List.of(100))).rows().getFirst())
        .containsExactly((long) ROWS, "grouped.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      BERNOULLI (101) | from 0 to 100
      SYSTEM (-1) | from 0 to 100
      SYSTEM (5 ROWS) | take a percentage
      (1.5 ROWS) | whole number
      BERNOULLI (1 + random()) | must be a constant
      STRATIFIED (5) | Expected BERNOULLI
      """)
  void aBadSizeIsRefused(String sample, String cause) {
    assertThatThrownBy(() -> ONE.query("FROM grouped TABLESAMPLE " + sample))
        .hasMessageContaining(cause);
  }

  private static long rowsRead(String from) {
    return ONE.query("SELECT sum(n) FROM " + from).report().scans().getFirst().rows().read();
  }
}
