package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.Answers;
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

/// What `auto` sends, and how the report merges the tasks.
class ClusterReportTest {
  private static final long MIN_BYTES = 20 << 10;
  private static TestCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new TestCluster(new ClusterSettings(MIN_BYTES, 1 << 20, 16 << 10, 8 << 20, 1L << 30));
    TestEngine engine = cluster.engine().withExamples();
    Files.createDirectory(engine.data().resolve("big"));
    for (int file = 0; file < 4; file++) {
      engine.store(
          "big/" + file,
          1000,
          "SELECT n AS id, n * 7919 %% 1009 AS k, n / 1000e0 AS lon, sin(n) AS lat FROM generate_series(%d, %d) g(n)"
              .formatted(file * 10_000, file * 10_000 + 9999));
    }
    engine.store("few", 10, "SELECT n AS id FROM generate_series(5000, 5009) g(n)");
  }

  @AfterAll
  static void close() {
    cluster.close();
  }

  @Test
  void tasksThatCondenseTheirRowsReadMore() throws IOException {
    try (TestCluster fine =
        new TestCluster(new ClusterSettings(0, 4 << 10, 1 << 20, 8 << 20, 1L << 30))) {
      fine.engine().store("t", 100, "SELECT sin(n) AS x FROM generate_series(1, 20000) g(n)");
      long usual = fine.query("SELECT x FROM t WHERE x > 0.999").report().cluster().tasks();
      for (String sql :
          List.of("SELECT count(*) FROM t WHERE x > 0", "SELECT x FROM t ORDER BY -x LIMIT 3")) {
        QueryResult result = fine.query(sql);
        assertThat(result.report().cluster().tasks()).isBetween(4L, usual / 2);
        assertThat(result.rows()).isEqualTo(fine.query(sql, TestCluster.OFF).rows());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      reads no table | SELECT 1
      under min-bytes | SELECT sum(id) FROM few
      under min-bytes | SELECT count(*) FROM big
      under min-bytes | SELECT sum(lat) FROM big WHERE id BETWEEN 100 AND 200
      under min-bytes | SELECT sum(lat) FROM big WHERE geo_distance_km(lon, lat, 3.5, 0) < 10
      under min-bytes | SELECT lat FROM big ORDER BY id DESC LIMIT 3
      under min-bytes | SELECT sum(lat) FROM big JOIN few USING (id)
      most rows would come back | SELECT id, lat + 1 FROM big
      a LIMIT may stop early | SELECT id FROM big WHERE k = 3 LIMIT 5
      it calls a volatile function | SELECT count(*) FROM big WHERE lat + random() > 5
      """)
  void autoKeepsAQueryThatWouldNotGain(String reason, String sql) {
    int before = cluster.transport().tasksStarted();
    QueryResult result = cluster.query(sql, QueryOptions.DEFAULT);
    assertThat(result.report().cluster().outcome()).isEqualTo(ClusterReport.Outcome.LOCAL);
    assertThat(result.report().cluster().reason()).contains(reason);
    assertThat(result.report().plan()).doesNotContain("cluster");
    assertThat(cluster.transport().tasksStarted()).isEqualTo(before);
    QueryResult off = cluster.query(sql, TestCluster.OFF);
    Answers.assertSame(sql, result.rows(), off.rows(), true);
    assertThat(result.report().scans()).hasSameSizeAs(off.report().scans());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, sum(lat) FROM big WHERE id >= 5500 GROUP BY k",
        "SELECT id, lat FROM big WHERE k = 3",
        "SELECT id FROM big ORDER BY lat",
        "SELECT sum(lat) FROM big JOIN few ON big.k = few.id - 5000",
        "SELECT sum(a.lat + b.lon) FROM big a JOIN big b USING (id)",
        "SELECT count(*) FROM big WHERE example_in_box(lon, lat, 8, 0, 35, 1)"
      })
  void autoSendsALargeQueryAndCountsAsTheServerWould(String sql) {
    QueryReport sent = cluster.query(sql, QueryOptions.DEFAULT).report();
    QueryReport local = cluster.query(sql, TestCluster.OFF).report();
    assertThat(sent.cluster().outcome())
        .as(sent.cluster().reason())
        .isEqualTo(ClusterReport.Outcome.DISTRIBUTED);
    assertThat(sent.cluster().tasks()).isGreaterThan(sent.cluster().stages());
    assertThat(sent.scans())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
            "listed", "progress", "bytesRead")
        .containsExactlyInAnyOrderElementsOf(local.scans());
    assertThat(sent.scans())
        .allMatch(
            scan -> scan.bytesRead() > 0 && scan.progress().read() == scan.progress().total());
    assertThat(sent.joins()).isEqualTo(local.joins());
    assertThat(sent.hooks()).containsAll(local.hooks());
  }

  @Test
  void aStoredSideThatOutgrowsItsEstimateIsPartitionedAndCountedOnce() {
    QueryResult result =
        cluster.query(
            "SELECT count(*) FROM big a JOIN (SELECT * FROM big WHERE sign(k) = 1) b USING (id)");
    assertThat(result.rows()).containsExactly(List.of(39_960L));
    assertThat(result.report().cluster().stages())
        .as("a broadcast given up, two shuffles and the join")
        .isEqualTo(4);
    assertThat(result.report().scans()).allMatch(scan -> scan.rows().read() == 40_000);
  }

  @Test
  void theOffloadRuleDecidesInEachTask() {
    QueryReport report =
        cluster
            .query("SELECT id FROM big ORDER BY lat", TestCluster.ALL.withOffload(OffloadMode.ALL))
            .report();
    assertThat(report.offload())
        .isNotEmpty()
        .allSatisfy(
            decision -> {
              assertThat(decision.outcome()).isEqualTo(OffloadDecision.Outcome.TAKEN);
              assertThat(decision.reason()).matches("in \\d+ task.*");
            });
  }

  @Test
  void explainShowsTheDivisionAndSendsNothing() {
    int before = cluster.transport().tasksStarted();
    assertThat(cluster.query("EXPLAIN SELECT sum(lat) FROM big").rows().toString())
        .contains("[on cluster, then here]", "(lat) [on cluster]", "cluster: DISTRIBUTED");
    assertThat(cluster.transport().tasksStarted()).isEqualTo(before);
  }

  @Test
  void aPlainServerSaysThatItHasNoCluster() {
    assertThat(
            TestEngine.shared()
                .query("SELECT count(id) FROM obs", TestCluster.ALL)
                .report()
                .cluster())
        .isEqualTo(ClusterReport.NO_CLUSTER);
  }
}
