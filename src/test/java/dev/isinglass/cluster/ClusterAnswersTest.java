package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.RandomQueries;
import dev.isinglass.plan.Tpch;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// The cluster's answers beside the server's own, with joins broadcast and with them partitioned.
class ClusterAnswersTest {
  private static TestCluster usual;
  private static TestCluster splintered;

  @BeforeAll
  static void start() throws IOException {
    usual = new TestCluster(ClusterSettings.DEFAULT);
    splintered = new TestCluster(TestCluster.SPLINTERED);
    TestEngine engine = usual.engine();
    Tpch.write(engine.data(), 0.01);
    engine.store(
        "points",
        500,
        """
        SELECT n AS id, n % 7 AS k, n / 1000e0 AS lon, n * 37 % 1000 / 20e0 AS lat, 'name ' || n % 13 AS name,
          CASE n % 5 WHEN 0 THEN 0e0 WHEN 1 THEN -0e0 WHEN 2 THEN 'NaN'::double WHEN 3 THEN n % 3 END AS odd,
          [n % 3, NULL] AS list
        FROM generate_series(1, 6000) g(n)""");
    engine.store(
        "ports",
        3,
        "SELECT n AS port, n / 2e0 AS lon, n * 5e0 AS lat FROM generate_series(0, 9) g(n)");
    engine.store(
        "swings",
        1,
        "SELECT x FROM (VALUES (9223372036854775807), (9223372036854775807), (-9223372036854775807), (-9223372036854775807), (-5)) t(x)");
    for (int size : new int[] {0, 4, 6, 9}) {
      engine.store(
          "t" + size,
          2,
          "SELECT nullif(n * 7 %% 5, 4)::int AS a, nullif(n * n %% 4, 0)::int AS b, (n %% 3)::int AS c FROM generate_series(1, %d) g(n)"
              .formatted(size));
    }
    try (ZipFile arrays = new ZipFile("src/test/resources/arrays/fixtures.zip")) {
      for (ZipEntry entry : arrays.stream().filter(it -> !it.isDirectory()).toList()) {
        Path file = engine.data().resolve("arrays").resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(arrays.getInputStream(entry), file);
      }
    }
    FileUtils.copyDirectory(engine.data().toFile(), splintered.engine().data().toFile());
    engine.withExamples();
    splintered.engine().withExamples();
  }

  @AfterAll
  static void close() {
    usual.close();
    splintered.close();
  }

  static IntStream tpch() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource
  void tpch(int number) {
    check(Tpch.query(number));
  }

  @Test
  void randomQueries() {
    RandomQueries queries =
        new RandomQueries(
            List.of("t9", "t9", "t9", "t6", "t6", "t4", "t4", "t0"), Long.getLong("seed", 17));
    int compared = 0;
    for (int count = Integer.getInteger("queries", 100); compared < count; ) {
      String sql = queries.next();
      List<List<Object>> expected;
      try {
        expected = usual.query(sql, TestCluster.OFF).rows();
      } catch (IsinglassException refused) {
        continue;
      }
      Answers.assertSame(
          sql, (++compared % 2 == 0 ? usual : splintered).query(sql).rows(), expected, false);
    }
  }

  /// These have ties, or no ORDER BY, so the rows must come exactly as one machine gives them.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      Scan | SELECT * FROM points WHERE k <> 3
      Unnest | SELECT id, x FROM points, unnest(list) u(x)
      Union | SELECT id FROM points WHERE k = 1 UNION ALL SELECT 0 UNION ALL SELECT port FROM ports
      Limit | SELECT id FROM points WHERE k = 1 LIMIT 100 OFFSET 150
      TopK | SELECT id FROM points ORDER BY k DESC LIMIT 900
      Sort | SELECT id FROM points ORDER BY k DESC, name
      Sort | SELECT id FROM points ORDER BY odd NULLS FIRST
      Sort | SELECT id FROM points ORDER BY list DESC
      Window | SELECT id, lag(id) OVER (PARTITION BY odd ORDER BY k) FROM points
      Window | SELECT id, rank() OVER (PARTITION BY k, name ORDER BY lat), sum(id) OVER (PARTITION BY k ORDER BY name) FROM points
      Window by hash | SELECT id, avg(lat) OVER (PARTITION BY name) FROM points
      Shortlist | SELECT id FROM points QUALIFY row_number() OVER (PARTITION BY k ORDER BY name) <= 2
      Aggregate | SELECT k, string_agg(name, ','), median(lat), count(DISTINCT lon), mode(name) FROM points GROUP BY k ORDER BY k
      Aggregate | SELECT odd, count(*), min(name), stddev(lat) FROM points GROUP BY odd ORDER BY odd
      Aggregate | SELECT count(DISTINCT id % 4000) FROM points
      Aggregate | SELECT sum(x) FROM swings
      Aggregate | SELECT count(*), max(id) FROM points WHERE id < 0
      IndexJoin | SELECT id, port FROM points a JOIN ports b ON geo_distance_km(a.lon, a.lat, b.lon, b.lat) < 60 ORDER BY id, port
      first 2 by | SELECT port, id FROM ports b, LATERAL (SELECT id FROM points a ORDER BY abs(a.lat - b.lat) LIMIT 2) ORDER BY 1, 2
      HashJoin | SELECT a.id, b.id FROM points a JOIN points b ON a.name = b.name AND abs(a.lon - b.lon) < 0.02 ORDER BY 1, 2
      HashJoin | SELECT a.id, b.id FROM points a FULL JOIN (SELECT * FROM points WHERE id < 6) b USING (odd) ORDER BY 1, 2
      Key | SELECT id FROM points JOIN ports ON 100 / id = port ORDER BY 1
      HashJoin | SELECT port FROM ports WHERE NOT EXISTS (SELECT 1 FROM points WHERE k = port) ORDER BY 1
      """)
  void eachOperatorRunsThereAndKeepsTheOrder(String operator, String sql) {
    assertThat(check(sql).plan().lines())
        .anyMatch(line -> line.contains(operator) && line.contains("[on cluster"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      Window: it has no PARTITION BY | SELECT id, row_number() OVER (ORDER BY k) FROM points
      Aggregate: it has one group | SELECT median(lat) FROM points
      Project: it calls a volatile function | SELECT id, random() < 2 FROM points
      Join: it has no key | SELECT id, port FROM points FULL JOIN ports ON id < port ORDER BY 1, 2
      Share: the rows of a WITH query | WITH w AS (SELECT id, median(k) AS m FROM points GROUP BY id) SELECT sum(a.m + b.m) FROM w a JOIN w b USING (id)
      """)
  void theReportSaysWhatTheServerRunsAndWhy(String reason, String sql) {
    assertThat(check(sql).cluster().reason()).contains("the server runs " + reason);
  }

  @Test
  void arraysAreScannedThere() throws IOException {
    int compared = 0;
    try (Stream<Path> files = Files.list(usual.engine().data().resolve("arrays"))) {
      for (Path file : files.sorted().toList()) {
        String format = Files.isDirectory(file) ? "zarr" : "netcdf";
        String sql =
            "SELECT * FROM read_%s('arrays/%s') LIMIT 5000".formatted(format, file.getFileName());
        List<List<Object>> expected;
        try {
          expected = usual.query(sql, TestCluster.OFF).rows();
        } catch (IsinglassException refused) {
          continue;
        }
        Answers.assertSame(sql, usual.query(sql).rows(), expected, true);
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(10);
  }

  /// Returns the report of the splintered run.
  private static QueryReport check(String sql) {
    List<List<Object>> expected = usual.query(sql, TestCluster.OFF).rows();
    assertThat(expected).isNotEmpty();
    QueryReport report = null;
    for (TestCluster cluster : List.of(usual, splintered)) {
      QueryResult result = cluster.query(sql);
      Answers.assertSame(sql, result.rows(), expected, true);
      report = result.report();
      assertThat(report.cluster().outcome()).isEqualTo(ClusterReport.Outcome.DISTRIBUTED);
    }
    return report;
  }
}
