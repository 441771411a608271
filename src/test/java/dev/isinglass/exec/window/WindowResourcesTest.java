package dev.isinglass.exec.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A window gives the same rows, to the bit and in the same order, with any threads and memory.
class WindowResourcesTest {
  private static final TestEngine ROOMY = new TestEngine();
  private static final TestEngine TIGHT =
      new TestEngine(builder -> builder.memoryLimit(16L << 20).threads(1));
  private static final DuckDb DUCK = new DuckDb(ROOMY);

  @BeforeAll
  static void storeTables() throws IOException {
    DUCK.store(
        "t",
        30_000,
        """
        SELECT i AS id, i * 7919 % 200000 AS k, nullif('p' || hash(i, 1) % 300, 'p7') AS p, (hash(i, 2) % 50)::INTEGER AS n,
          CASE WHEN i % 4 > 0 THEN -1 ELSE i % 1000 END AS skewed, nullif(hash(i, 3) % 997, 5) / 7e0 AS x
        FROM range(200000) r(i)
        """);
    Files.copy(ROOMY.data().resolve("t.parquet"), TIGHT.data().resolve("t.parquet"));
  }

  @AfterAll
  static void close() {
    DUCK.close();
    ROOMY.close();
    TIGHT.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | x / sum(x) OVER ()
          true  | stddev(x) OVER (PARTITION BY p)
          true  | stddev(x) OVER (PARTITION BY skewed ORDER BY k ROWS 9 PRECEDING)
          true  | sum(x) OVER (ORDER BY k) + lag(n) OVER (ORDER BY k)
          false | rank() OVER (PARTITION BY p, n ORDER BY x) + count(*) OVER (PARTITION BY p ORDER BY n)
          """)
  void theAnswerIsTheSame(boolean spills, String window) {
    compare(TIGHT, spills, window);
  }

  /// The first sort fits in some of these budgets, and then leaves the second little room.
  @ParameterizedTest
  @CsvSource({"16, 1", "18, 2", "20, 1", "22, 2", "24, 1", "28, 2"})
  void tooManyTotalsAreSortedAndSortedBack(long mebibytes, int threads) throws IOException {
    try (TestEngine engine =
        new TestEngine(builder -> builder.memoryLimit(mebibytes << 20).threads(threads))) {
      Files.copy(ROOMY.data().resolve("t.parquet"), engine.data().resolve("t.parquet"));
      compare(
          engine,
          true,
          "avg(x) OVER (PARTITION BY k / 2, n) + count(DISTINCT n) OVER (PARTITION BY k / 2, n)");
    }
  }

  private static void compare(TestEngine small, boolean spills, String window) {
    String sql =
        "SELECT id, w, p FROM (SELECT id, p, %s AS w FROM t) q WHERE id %% 97 = 0"
            .formatted(window);
    QueryResult tight = small.query(sql);
    for (QueryOptions mode : TestEngine.MODES) {
      assertThat(ROOMY.query(sql, mode).rows()).isEqualTo(tight.rows());
    }
    Answers.assertSame(sql, tight.rows(), DUCK.rows(sql), false);
    if (spills) {
      assertThat(tight.report().spilledBytes()).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_number() OVER (PARTITION BY p ORDER BY id DESC) = 1",
        "row_number() OVER (PARTITION BY p ORDER BY n) <= 3",
        "row_number() OVER (PARTITION BY skewed) = 2",
        "row_number() OVER (PARTITION BY k / 2 ORDER BY x) = 1 AND n = 0",
        "5 > rank() OVER (PARTITION BY n ORDER BY x DESC, p)",
        "rank() OVER (PARTITION BY skewed, n ORDER BY k) BETWEEN 990 AND 1000",
        "dense_rank() OVER (PARTITION BY p ORDER BY n) = 3",
        "dense_rank() OVER (ORDER BY p NULLS FIRST) < 3"
      })
  void aShortlistLosesNoRowOfTheFirstRanks(String condition) {
    String sql = "SELECT id FROM t QUALIFY " + condition;
    QueryResult unlisted = ROOMY.query(sql + " OR id < 0");
    assertThat(unlisted.report().plan()).doesNotContain("Shortlist");
    assertThat(unlisted.rows()).isNotEmpty();
    for (TestEngine engine : List.of(ROOMY, TIGHT)) {
      QueryResult listed = engine.query(sql);
      assertThat(listed.report().plan()).contains("Shortlist");
      assertThat(listed.rows()).isEqualTo(unlisted.rows());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, cume_dist() OVER w FROM t WINDOW w AS (ORDER BY k) QUALIFY rank() OVER w = 1",
        "SELECT id FROM t QUALIFY row_number() OVER (ORDER BY k) = 1 AND 5 / (n + 1) >= 0"
      })
  void noShortlistWhereOtherRowsMatter(String sql) {
    assertThat(ROOMY.query(sql).report().plan()).contains("Window").doesNotContain("Shortlist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "s DESC", "n % 3 DESC, s DESC"})
  void textThatComesLastInAnOrderKeepsTiesInPlace(String order) {
    String rows =
        "(SELECT id, n, repeat('é', n) || CASE WHEN id % 2 = 0 THEN k % 40 || '' ELSE '' END AS s FROM t WHERE id < 9000) q";
    assertThat(
            ROOMY.query("SELECT id FROM " + rows + " ORDER BY " + order, QueryOptions.PLAIN).rows())
        .isEqualTo(DUCK.rows("SELECT id FROM " + rows + " ORDER BY " + order + ", id"));
  }

  @Test
  void aTopKOfMoreThanTheMemorySpills() {
    QueryResult result =
        TIGHT.query(
            "SELECT count(*), max(k), min(length(s)) FROM (SELECT k, lpad(id::VARCHAR, 400, '-') AS s FROM t WHERE id < 60000 ORDER BY s DESC LIMIT 50000) q");
    assertThat(result.rows())
        .isEqualTo(
            DUCK.rows("SELECT count(*), max(k), 400 FROM t WHERE id BETWEEN 10000 AND 59999"));
    assertThat(result.report().spilledBytes()).isPositive();
  }
}
