package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.Phase;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.QueryReport;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueryLifecycleTest {
  private static final String ENDLESS =
      "SELECT count(*) FROM obs a, obs b, obs c WHERE a.lon * b.lon > c.lat";
  private static final QueryLimits TWO_AND_ONE =
      new QueryLimits(2, 1, Duration.ofMinutes(1), Duration.ofSeconds(30), 3, SqlLimits.DEFAULT);

  private final TestEngine tested =
      new TestEngine(builder -> builder.limits(TWO_AND_ONE).threads(1)).withSampleTables();
  private final Engine engine = tested.engine();

  @AfterEach
  void close() {
    tested.close();
  }

  private Query submit(String id, String sql) {
    return engine.submit(
        new QueryRequest(id, "someone", sql, List.of(), QueryOptions.DEFAULT, true));
  }

  private static CompletableFuture<ErrorCode> start(Query query) {
    return CompletableFuture.supplyAsync(
        () -> codeOf(() -> query.run(_ -> {})), task -> Thread.ofPlatform().start(task));
  }

  private static ErrorCode codeOf(Runnable action) {
    try {
      action.run();
      return null;
    } catch (IsinglassException e) {
      return e.code();
    }
  }

  private static void awaitRows(Query query) throws InterruptedException {
    while (query.report().scans().stream().filter(scan -> scan.rows().read() > 0).count() < 3) {
      Thread.sleep(5);
    }
  }

  @Test
  void aShortQueryPassesALongOneThatIsThenCancelled() throws InterruptedException {
    Query slow = submit("slow", ENDLESS);
    CompletableFuture<ErrorCode> outcome = start(slow);
    awaitRows(slow);
    assertThat(engine.query("SELECT max(id) FROM obs").rows()).containsExactly(List.of(3199L));
    assertThat(slow.report().state()).isEqualTo(QueryReport.State.RUNNING);
    slow.cancel("Enough");
    assertThat(outcome.join()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(slow.report().state()).isEqualTo(QueryReport.State.CANCELLED);
    assertThat(engine.memory().used()).isZero();
  }

  @Test
  void theQueueIsBoundedAndMovesOn() {
    Query first = submit("1", "SELECT 1");
    Query second = submit("2", "SELECT 2");
    Query waiting = submit("3", "SELECT 3");
    assertThat(codeOf(() -> submit("4", "SELECT 4"))).isEqualTo(ErrorCode.BUSY);
    assertThat(codeOf(() -> submit("1", "SELECT 4"))).isEqualTo(ErrorCode.CONFLICT);
    CompletableFuture<ErrorCode> outcome = start(waiting);
    assertThat(waiting.report().state()).isEqualTo(QueryReport.State.QUEUED);
    first.close();
    assertThat(outcome.join()).isNull();
    second.run(_ -> {});
    assertThat(submit("4", "SELECT 4").explain().state()).isEqualTo(QueryReport.State.PLANNED);
    assertThat(engine.history().reports())
        .extracting(QueryReport::id)
        .containsExactly("4", "3", "2");
    assertThat(engine.runningQueries() + engine.queuedQueries()).isZero();
  }

  @Test
  void theHistoryIsBoundedInSizeAsWellAsInNumber() {
    try (TestEngine own = new TestEngine(builder -> builder)) {
      QueryHistory history = own.engine().history();
      String longest = " ".repeat(SqlLimits.DEFAULT.length());
      own.engine().submit(QueryRequest.of(longest + " ", QueryOptions.DEFAULT)).close();
      assertThat(history.reports().getFirst().sql()).hasSize(1003).endsWith("...");
      for (int query = 0; query < 20; query++) {
        own.engine().submit(QueryRequest.of(longest, QueryOptions.DEFAULT)).close();
      }
      assertThat(history.reports()).hasSize(15).allMatch(report -> report.sql().equals(longest));
      history.clear();
      own.engine().submit(QueryRequest.of(longest, QueryOptions.DEFAULT)).close();
      own.query("SELECT 1");
      assertThat(history.reports().size()).isGreaterThanOrEqualTo(2);
    }
  }

  @Test
  void aBodyThatNeverReturnsDoesNotOutliveItsTimeOut() {
    String spin =
        "x -> { while (x == 7.25 && !Boolean.getBoolean(\"isinglass.test.release\")) {"
            + " java.util.concurrent.locks.LockSupport.parkNanos(1000000); Thread.interrupted(); }"
            + " return x; }";
    engine
        .plugins()
        .install(
            TestPlugins.jar(
                "stuck",
                "1",
                "ScalarFunction.named(\"stuck\").args(SqlType.DOUBLE).returns(SqlType.DOUBLE).ofDouble("
                    + spin
                    + ")"));
    try {
      for (String sql : List.of("SELECT stuck(7.25)", "SELECT sum(stuck(id + 0.25)) FROM obs")) {
        QueryRequest request =
            QueryRequest.of(sql, QueryOptions.DEFAULT.withTimeout(Duration.ofMillis(500)));
        assertThat(codeOf(() -> engine.query(request))).isEqualTo(ErrorCode.TIMEOUT);
        assertThat(engine.query("SELECT max(id) FROM obs").rows()).containsExactly(List.of(3199L));
      }
    } finally {
      System.setProperty("isinglass.test.release", "true");
    }
  }

  @Test
  void aSlowConsumerPausesTheQuery() {
    Query query = submit("wide", "SELECT a.id, b.id, c.id FROM obs a, obs b, obs c");
    long[] held = new long[2];
    ResultSink stalling =
        _ -> {
          do {
            held[0] = held[1];
            LockSupport.parkNanos(100_000_000);
            held[1] = engine.memory().used();
          } while (held[0] != held[1]);
          throw new IOException("the client left");
        };
    assertThat(codeOf(() -> query.run(stalling))).isEqualTo(ErrorCode.CANCELLED);
    assertThat(query.report().peakMemory()).isLessThan(64L << 20);
    assertThat(engine.memory().used()).isZero();
  }

  @Test
  void resultBatchesAreCappedByBytes() {
    List<Long> sizes = new ArrayList<>();
    submit("large", "SELECT repeat(platform, 2000) FROM (SELECT platform FROM obs ORDER BY lat) t")
        .run(batch -> sizes.add(batch.column(0).byteSize()));
    assertThat(sizes).hasSizeGreaterThan(3).allMatch(bytes -> bytes < 8 << 20);
  }

  @Test
  void drainingRefusesNewQueriesAndStopsOldOnes() throws InterruptedException {
    Query slow = submit("slow", ENDLESS);
    CompletableFuture<ErrorCode> outcome = start(slow);
    awaitRows(slow);
    engine.drain(Duration.ofMillis(10));
    assertThat(outcome.join()).isEqualTo(ErrorCode.UNAVAILABLE);
    assertThat(codeOf(() -> submit("late", "SELECT 1"))).isEqualTo(ErrorCode.UNAVAILABLE);
  }

  @Test
  void theReportNamesThePluginsUsedAndExplainReadsNothing() {
    QueryReport report =
        TestEngine.shared()
            .query("SELECT count(*) FROM obs WHERE example_is_positive(lon)")
            .report();
    assertThat(report.plugins())
        .singleElement()
        .matches(plugin -> plugin.name().equals("example") && plugin.hash().length() == 64);
    assertThat(report.bytesRead() + report.peakMemory()).isPositive();
    QueryResult plan =
        TestEngine.shared().query("EXPLAIN SELECT id FROM obs WHERE example_add_one(lon) > 10");
    assertThat(plan.report().bytesRead()).isZero();
    assertThat(plan.rows().toString())
        .contains("hook example_add_one.propagate: RANGE", "of 80 row groups");
  }

  @Test
  void theBuilderTakesARuleAndPhases() {
    List<String> seen = new ArrayList<>();
    UnaryOperator<EngineBuilder> custom =
        builder ->
            builder
                .phases(
                    Stream.concat(
                            builder.phases().stream(),
                            Stream.of(new Phase("mine", _ -> seen.add("phase"))))
                        .toList())
                .offloadRule(
                    (_, _) ->
                        plan -> {
                          seen.add("rule");
                          return plan;
                        });
    try (TestEngine own = new TestEngine(custom)) {
      own.query("SELECT 1");
    }
    assertThat(seen).containsExactly("rule", "phase");
  }
}
