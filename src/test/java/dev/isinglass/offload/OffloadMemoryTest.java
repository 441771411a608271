package dev.isinglass.offload;

import static dev.isinglass.report.OffloadDecision.Outcome.HANDBACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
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

/// What a device collects never costs a query the memory that the engine needs to finish it.
class OffloadMemoryTest {
  private static final QueryOptions ALL = QueryOptions.PLAIN.withOffload(OffloadMode.ALL);

  private static TestEngine source;

  @BeforeAll
  static void makeTable() {
    source = new TestEngine();
    try (DuckDb duck = new DuckDb(source)) {
      duck.store(
          "wide",
          2048,
          "SELECT i AS id, i % 7 AS k, repeat('x', 300) || i AS s FROM range(60000) t(i)");
    }
  }

  @AfterAll
  static void close() {
    source.close();
  }

  private static TestEngine engine(long megabytes) throws IOException {
    TestEngine engine = new TestEngine(builder -> builder.threads(1).memoryLimit(megabytes << 20));
    Files.copy(source.data().resolve("wide.parquet"), engine.data().resolve("wide.parquet"));
    return engine;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          24 | 8000  | SELECT count(s) FROM (SELECT s FROM wide WHERE k > 0 ORDER BY id DESC LIMIT 8000) q
          32 | 42856 | SELECT max(n), max(s) FROM (SELECT s, count(*) OVER () AS n FROM wide WHERE k > 1) q
          24 | 60000 | SELECT count(*), max(a.s), max(b.s) FROM wide a JOIN wide b USING (s)
          """)
  void collectedRowsMakeWayForTheEngine(long megabytes, long answer, String sql)
      throws IOException {
    try (TestEngine engine = engine(megabytes)) {
      QueryResult result = engine.query(sql, ALL);
      assertThat(result.rows().getFirst().getFirst()).isEqualTo(answer);
      assertThat(result.report().offload()).anyMatch(node -> node.outcome() == HANDBACK);
    }
  }

  @Test
  void aResultDoesNotKeepItsInputBesideABranchThatCannotSpill() throws IOException {
    String sql =
        """
        WITH RECURSIVE r(n, s) AS (
          SELECT id, s FROM wide WHERE id < 24000 UNION ALL SELECT n, s FROM r WHERE n < 0)
        SELECT count(s) FROM (
          SELECT k, max(s) AS s FROM (SELECT * FROM wide LIMIT 30000) GROUP BY k
          UNION ALL SELECT n, s FROM r)
        """;
    try (TestEngine engine = engine(64)) {
      QueryResult result = engine.query(sql, ALL);
      assertThat(result.rows()).containsExactly(List.of(24_007L));
      assertThat(result.report().offload())
          .anyMatch(node -> node.outcome() == HANDBACK && node.reason().contains("may need"));
    }
  }

  @Test
  void rowsKeepTheirOrderOnDiskAndStayInMemoryWithoutOne() throws IOException {
    String sql = "SELECT id, s FROM wide WHERE k > 0";
    List<List<Object>> expected = source.query(sql, QueryOptions.PLAIN).rows();
    try (TestEngine engine = engine(32)) {
      QueryResult result = engine.query(sql, ALL);
      assertThat(result.rows()).isEqualTo(expected);
      assertThat(result.report().spilledBytes()).isPositive();

      Files.delete(engine.state().resolve("spill"));
      Files.createFile(engine.state().resolve("spill"));
      result = engine.query(sql, ALL);
      assertThat(result.rows()).isEqualTo(expected);
      assertThat(result.report().spilledBytes()).isZero();
    }
  }
}
