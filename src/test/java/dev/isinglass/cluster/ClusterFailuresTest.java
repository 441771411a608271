package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.QueryReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFailuresTest {
  private static final String GROUPS = "SELECT k, count(*), sum(id) FROM t GROUP BY k ORDER BY k";

  private TestCluster cluster;
  private InProcessTransport transport;

  @BeforeEach
  void start() {
    cluster = new TestCluster(new ClusterSettings(0, 1, 0, 8 << 10, 1L << 30));
    transport = cluster.transport();
    cluster.engine().store("t", 10, "SELECT n AS id, n % 5 AS k FROM generate_series(0, 199) g(n)");
  }

  @AfterEach
  void close() {
    try (TestCluster _ = cluster) {
      assertThat(transport.leftovers()).isEmpty();
      awaitUntil(() -> transport.tasksRunning() == 0);
      assertThat(transport.executorMemory()).isZero();
    }
  }

  @Test
  void anUnreachableClusterMeansALocalRun() {
    transport.setOutage("the master cannot be reached");
    assertFallsBack(GROUPS, "the master cannot be reached");
    transport.setOutage(null);
    assertThat(cluster.query(GROUPS).rows()).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aDriverThatDiesAtAnyStageBeforeTheFirstRowMeansALocalRun(int stage) {
    transport.beforeJob(
        job -> {
          if (job.stage() == stage) {
            transport.restartDriver();
          }
        });
    assertFallsBack(GROUPS, "the driver ended");
    transport.beforeJob(_ -> {});
    assertThat(cluster.query(GROUPS).rows()).hasSize(5);
  }

  @Test
  void aDriverThatDiesAfterTheFirstRowFailsTheQuery() {
    // More than the server reads ahead, so tasks are still held back when the first row leaves.
    cluster.engine().store("long", 4096, "SELECT n FROM generate_series(1, 400000) g(n)");
    Query query = submit("SELECT repeat('x', 1000), n FROM long", TestCluster.ALL);
    assertThatThrownBy(() -> query.run(_ -> transport.restartDriver()))
        .hasMessage("The cluster failed after the result had begun: the driver ended");
    assertThat(query.report().error().code()).isEqualTo(ErrorCode.UNAVAILABLE);
    assertThat(query.report().rows()).isBetween(1L, 399_999L);
  }

  @Test
  void rowsThatExplainAnalyzeDiscardsDoNotCountAsSent() {
    cluster.engine().store("long", 4096, "SELECT n FROM generate_series(1, 400000) g(n)");
    Query query = submit("EXPLAIN ANALYZE SELECT repeat('x', 1000), n FROM long", TestCluster.ALL);
    transport.beforeJob(
        _ -> {
          if (query.report().rows() > 0) {
            transport.restartDriver();
          }
        });
    query.run(_ -> {});
    assertThat(query.report().cluster().outcome()).isEqualTo(ClusterReport.Outcome.FALLBACK);
    assertThat(query.report().scans().getFirst().rows().read()).isEqualTo(400_000);
  }

  @Test
  void lostBucketsCostTimeAndAreCountedOnce() {
    QueryResult whole = cluster.query(GROUPS);
    transport.beforeJob(
        job -> {
          if (job.stage() == 2) {
            transport.loseBuckets();
          }
        });
    QueryResult again = cluster.query(GROUPS);
    assertThat(again.rows()).isEqualTo(whole.rows());
    assertThat(again.report().cluster().retried()).isEqualTo(20);
    assertThat(again.report().cluster().tasks()).isEqualTo(whole.report().cluster().tasks());
    assertThat(again.report().scans().getFirst().rows().read()).isEqualTo(200);
  }

  @Test
  void aTaskThatFillsOtherBucketsTheSecondTimeIsNotTrusted() {
    transport.filterReplies(
        reply -> {
          if (reply instanceof DriverMessage.Finished done && done.attempt() > 0) {
            TaskSummary real = PortableValues.read(done.summary(), TaskSummary.class);
            TaskSummary.Written other =
                new TaskSummary.Written(1, new long[0], real.written().layout() + 1, false);
            return new DriverMessage.Finished(
                done.job(),
                done.task(),
                1,
                PortableValues.write(new TaskSummary(other, null, real.counts())),
                List.of());
          }
          return reply;
        });
    transport.beforeJob(_ -> transport.loseBuckets());
    assertFallsBack(GROUPS, "did not give the same rows again");
  }

  @Test
  void aTaskThatFailsAfterItsLastRowTheSecondTimeIsNotTrusted() {
    QueryReport.Failure full = new QueryReport.Failure(ErrorCode.LIMIT, "No space", null, null);
    transport.filterReplies(
        reply -> {
          if (reply instanceof DriverMessage.Finished done && done.attempt() > 0) {
            TaskSummary real = PortableValues.read(done.summary(), TaskSummary.class);
            return new DriverMessage.Finished(
                done.job(),
                done.task(),
                1,
                PortableValues.write(new TaskSummary(real.written(), full, real.counts())),
                List.of());
          }
          return reply;
        });
    transport.beforeJob(_ -> transport.loseBuckets());
    assertFallsBack(GROUPS, "did not give the same rows again");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT %s FROM t",
        "SELECT sum(%s) FROM t",
        "SELECT %s AS x FROM t GROUP BY x",
        "SELECT %s AS x FROM t ORDER BY x"
      })
  void aQuerysOwnErrorIsTheEarliestAndComesOnce(String sql) {
    String failing = "CASE id WHEN 55 THEN 1 / k WHEN 151 THEN ('x' || k)::int END";
    Query query = submit(sql.formatted(failing), TestCluster.ALL);
    assertThatThrownBy(() -> query.run(_ -> {})).hasMessageContaining("ivision by zero");
    assertThat(query.report().error().code()).isEqualTo(ErrorCode.ARITHMETIC);
    assertThat(query.report().cluster().outcome()).isEqualTo(ClusterReport.Outcome.DISTRIBUTED);
    assertThat(query.report().cluster().retried()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 / (id - 25) FROM t LIMIT 15",
        "SELECT count(*) FROM t a LEFT JOIN (SELECT nullif(k, k) AS k FROM t) b ON 1 / a.k = b.k",
        "SELECT a.x FROM (SELECT id, 1 / (id - 150) AS x FROM t) a LEFT JOIN t b USING (id) LIMIT 15",
        "SELECT a.x FROM (SELECT id, 1 / k AS x FROM t) a JOIN (SELECT id FROM t WHERE id % 7 = 9) b USING (id)"
      })
  void rowsThatOneMachineWouldNeverReadRaiseNoError(String sql) {
    assertThat(cluster.query(sql).rows()).isEqualTo(cluster.query(sql, TestCluster.OFF).rows());
  }

  @Test
  void aFileThatChangesIsNeverReadAsTheOldOne() {
    transport.beforeJob(
        _ -> cluster.engine().store("t", 7, "SELECT 1::bigint AS id, 2::bigint AS k"));
    assertThatThrownBy(() -> cluster.query("SELECT sum(id) FROM t"))
        .isInstanceOfSatisfying(
            IsinglassException.class, it -> assertThat(it.code()).isEqualTo(ErrorCode.BAD_FILE))
        .hasMessageContaining("run the query again");
  }

  @Test
  void cancellingStopsTheTasks() throws InterruptedException {
    cluster
        .engine()
        .engine()
        .plugins()
        .install(
            plugin(
                "1",
                "while (x % 1 == 0.3125 && !Thread.currentThread().isInterrupted()) { java.util.concurrent.locks.LockSupport.parkNanos(1_000_000); } return x;"));
    Query query = submit("SELECT sum(mine(id + 0.3125)) FROM t", TestCluster.ALL);
    Thread canceller =
        Thread.startVirtualThread(
            () -> {
              awaitUntil(() -> transport.tasksRunning() == InProcessTransport.SLOTS);
              query.cancel("Enough");
            });
    assertThatThrownBy(() -> query.run(_ -> {})).hasMessage("Enough");
    canceller.join();
    assertThat(transport.tasksStarted()).isEqualTo(InProcessTransport.SLOTS);
  }

  @Test
  void anExecutorThatIsShortOfMemorySpillsOrElseLeavesTheQueryToTheServer() {
    try (TestCluster small =
        new TestCluster(new ClusterSettings(0, 1L << 30, 0, 8 << 20, 32 << 20))) {
      small.engine().store("t", 200_000, "SELECT n FROM generate_series(1, 200000) g(n)");
      QueryResult spilled = small.query("SELECT count(DISTINCT repeat('x', 200) || n) FROM t");
      assertThat(spilled.rows()).containsExactly(List.of(200_000L));
      assertThat(spilled.report().spilledBytes()).isPositive();
      QueryResult huge =
          small
              .engine()
              .query(
                  "SELECT length(max(repeat('x', 16000000 + n::int))) FROM t WHERE n = 1",
                  TestCluster.ALL);
      assertThat(huge.rows()).containsExactly(List.of(16_000_001L));
      assertThat(huge.report().cluster().reason()).startsWith("an executor reached a limit");
    }
  }

  @Test
  void aLimitSparesMostTasks() {
    cluster.engine().store("many", 1, "SELECT n FROM generate_series(1, 300) g(n)");
    assertThat(cluster.query("SELECT n FROM many LIMIT 2").rows())
        .containsExactly(List.of(1L), List.of(2L));
    assertThat(transport.tasksStarted()).isLessThan(100);
  }

  @Test
  void aPluginUpgradedMidQueryKeepsItsOldVersionThere() {
    PluginRegistry plugins = cluster.engine().engine().plugins();
    plugins.install(plugin("1", "return 1;"));
    byte[] upgrade = plugin("2", "return 2;");
    AtomicBoolean upgraded = new AtomicBoolean();
    String sql = "SELECT DISTINCT mine(n) FROM (SELECT count(*) AS n FROM t GROUP BY id)";
    transport.beforeJob(
        _ -> {
          if (!upgraded.getAndSet(true)) {
            plugins.install(upgrade);
          }
        });
    assertThat(cluster.query(sql).rows()).containsExactly(List.of(1.0));
    assertThat(cluster.query(sql).rows()).containsExactly(List.of(2.0));
  }

  private static byte[] plugin(String version, String body) {
    return TestPlugins.jar(
        "mine",
        version,
        "ScalarFunction.named(\"mine\").args(SqlType.DOUBLE).returns(SqlType.DOUBLE).ofDouble(x -> { %s })"
            .formatted(body));
  }

  private Query submit(String sql, QueryOptions options) {
    return cluster.engine().engine().submit(QueryRequest.of(sql, options));
  }

  private void assertFallsBack(String sql, String reason) {
    QueryResult local = cluster.query(sql, TestCluster.OFF);
    QueryResult result = cluster.engine().query(sql, TestCluster.ALL);
    assertThat(result.rows()).isEqualTo(local.rows());
    assertThat(result.report().cluster().outcome()).isEqualTo(ClusterReport.Outcome.FALLBACK);
    assertThat(result.report().cluster().reason()).contains(reason);
    assertThat(result.report().plan()).isEqualTo(local.report().plan());
    assertThat(result.report().offload()).isEqualTo(local.report().offload());
    assertThat(result.report().scans()).singleElement().matches(scan -> scan.rows().read() == 200);
  }

  private static void awaitUntil(BooleanSupplier condition) {
    for (Instant deadline = Instant.now().plusSeconds(60); !condition.getAsBoolean(); ) {
      assertThat(Instant.now()).isBefore(deadline);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
  }
}
