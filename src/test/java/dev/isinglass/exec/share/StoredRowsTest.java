package dev.isinglass.exec.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.testing.TestEngine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What shared and recursive WITH queries do to memory and reports; `with.slt` holds answers.
class StoredRowsTest {
  private static TestEngine engine;

  @BeforeAll
  static void start() {
    engine = new TestEngine(builder -> builder.memoryLimit(64L << 20));
    engine.store("numbers", 100, "SELECT n FROM generate_series(1, 700) n");
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void sharedRowsThatDoNotFitGoToDisk() {
    QueryResult result =
        engine.query(
            """
        WITH w AS (SELECT random() AS r, repeat('x', 150) || a.n::text AS text FROM numbers a, numbers b)
        SELECT count(*), min(r), max(r), count(DISTINCT text) FROM w GROUP BY r < 2
        UNION ALL SELECT count(*), min(r), max(r), 700 FROM w
        """);
    assertThat(result.rows().getFirst()).isEqualTo(result.rows().getLast()).startsWith(490_000L);
    assertThat(result.report().spilledBytes()).isPositive();
  }

  @Test
  void aRecursionReadsItsTablesOnce() {
    QueryResult result =
        engine.query(
            "WITH RECURSIVE t(k) AS (SELECT 650 UNION SELECT n FROM t JOIN numbers ON n = k + 1) SELECT count(*) FROM t");
    assertThat(result.rows()).containsExactly(List.of(51L));
    assertThat(result.report().scans())
        .singleElement()
        .satisfies(scan -> assertThat(scan.rows().read()).isEqualTo(700));
  }

  @Test
  void aRecursionThatGrowsWithoutEndMeetsTheMemoryLimit() {
    assertThatThrownBy(
            () ->
                engine.query(
                    "WITH RECURSIVE t(k) AS (SELECT 1 UNION ALL SELECT n FROM t, numbers) SELECT count(*) FROM t"))
        .isInstanceOfSatisfying(
            IsinglassException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.LIMIT))
        .hasMessageContaining("recursive");
  }

  @Test
  void aSlowOneMeetsTheTimeOut() {
    assertThatThrownBy(
            () ->
                engine.query(
                    "WITH RECURSIVE t(k) AS (SELECT 1 UNION ALL SELECT k FROM t) SELECT count(*) FROM t",
                    QueryOptions.DEFAULT.withTimeout(Duration.ofMillis(200))))
        .isInstanceOfSatisfying(
            IsinglassException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.TIMEOUT));
  }
}
