package dev.isinglass.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.report.QueryReport;
import dev.isinglass.storage.s3.BucketStore;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.Seaweed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What others see while a copy is built, and what a build leaves when it is stopped.
class BuildLifecycleTest {
  private static final String ENDLESS =
      "CREATE OR REPLACE MATERIALIZED VIEW m AS SELECT f(i) AS n FROM generate_series(1, 100000000000) t(i)";

  /// Runs a statement on another thread until it has written rows.
  private static CompletableFuture<QueryResult> writing(Query query) {
    CompletableFuture<QueryResult> result =
        CompletableFuture.supplyAsync(
            () -> QueryResult.of(query), work -> new Thread(work).start());
    while (!result.isDone()
        && (query.report().build() == null || query.report().build().rowsDone() == 0)) {
      LockSupport.parkNanos(1_000_000);
    }
    return result;
  }

  @Test
  void aBuildShowsItsProgressAndACancelledOneLeavesNothing() throws IOException {
    try (ViewRig rig = new ViewRig()) {
      rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n % 3");
      Query first = rig.engine().submit(QueryRequest.of(ENDLESS, QueryOptions.DEFAULT));
      CompletableFuture<QueryResult> result = writing(first);
      rig.fails("FROM m", ErrorCode.VALIDATION, "Unknown table m");
      rig.fails(
          "CREATE VIEW m AS SELECT 1",
          ErrorCode.CONFLICT,
          "being built by the query " + first.id());
      rig.fails("DROP FUNCTION f", ErrorCode.CONFLICT, "view m");
      first.cancel("Enough");
      assertThatThrownBy(result::join).hasMessageContaining("Enough");
      assertThat(rig.engine().views().names()).isEmpty();
      assertThat(rig.stored()).isEmpty();

      rig.run("CREATE MATERIALIZED VIEW m AS SELECT 1 AS n");
      List<String> files = rig.stored();
      Query second = rig.engine().submit(QueryRequest.of(ENDLESS, QueryOptions.DEFAULT));
      result = writing(second);
      assertThat(rig.describe("m").build().query()).isEqualTo(second.id());
      assertThat(rig.rows("FROM m")).containsExactly("1");
      second.cancel("Enough");
      assertThatThrownBy(result::join).hasMessageContaining("Enough");
      assertThat(rig.describe("m").build()).isNull();
      assertThat(rig.stored()).isEqualTo(files);
      assertThat(rig.rows("FROM m")).containsExactly("1");
    }
  }

  @Test
  void aNewViewMustOutlastAReplacementThatIsUnderWay() {
    try (ViewRig rig = new ViewRig()) {
      rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n % 3");
      rig.run("CREATE MATERIALIZED VIEW m AS SELECT 1 AS n, 2 AS going");
      Query build = rig.engine().submit(QueryRequest.of(ENDLESS, QueryOptions.DEFAULT));
      CompletableFuture<QueryResult> result = writing(build);
      try {
        rig.fails(
            "CREATE VIEW v AS SELECT going FROM m", ErrorCode.CONFLICT, "replacing m", "going");
        rig.run("CREATE VIEW v AS SELECT n FROM m");
      } finally {
        build.cancel("Enough");
      }
      assertThatThrownBy(result::join).hasMessageContaining("Enough");
    }
  }

  @Test
  void whatAKilledBuildLeavesIsSweptAtTheNextStart(@TempDir Path frozen) throws IOException {
    try (ViewRig rig = new ViewRig()) {
      rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n % 3");
      rig.run("CREATE MATERIALIZED VIEW m AS SELECT 1 AS n");
      List<String> files = rig.stored();
      Query build = rig.engine().submit(QueryRequest.of(ENDLESS, QueryOptions.DEFAULT));
      CompletableFuture<QueryResult> result = writing(build);
      Path views = Files.createDirectory(frozen.resolve("views"));
      for (String name : Stream.concat(rig.stored().stream(), Stream.of("views.json")).toList()) {
        Files.copy(rig.folder().resolve(name), views.resolve(name));
      }
      build.cancel("Enough");
      assertThatThrownBy(result::join).hasMessageContaining("Enough");
      assertThat(views.toFile().list()).hasSizeGreaterThan(files.size() + 1);
      try (Engine restarted = Engine.builder(rig.data(), frozen).devices(List.of()).build()) {
        assertThat(restarted.query("FROM m").rows()).containsExactly(List.of(1L));
        assertThat(views.toFile().list()).hasSize(files.size() + 1);
      }
    }
  }

  @Test
  void aRunningQueryKeepsTheVersionThatItBeganWith() throws IOException {
    try (ViewRig rig = new ViewRig()) {
      rig.writeDay(0, 1000);
      rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (lon, lat) AS FROM obs");
      Query query = rig.engine().submit(QueryRequest.of("FROM m", QueryOptions.DEFAULT));
      query.run(
          new ResultSink() {
            // The query has been planned, and has read nothing yet.
            @Override
            public void describe(List<Map<String, String>> metadata) {
              rig.writeDay(0, 10);
              rig.run("REFRESH MATERIALIZED VIEW m");
              assertThat(rig.rows("SELECT count(*) FROM m")).containsExactly("10");
              rig.run("DROP MATERIALIZED VIEW m");
            }

            @Override
            public void write(Batch batch) {}
          });
      assertThat(query.report().rows()).isEqualTo(1000);
      assertThat(rig.stored()).isEmpty();
    }
  }

  @Test
  void queriesBesideRefreshesAlwaysSeeAWholeVersion() throws IOException {
    try (ViewRig rig = new ViewRig()) {
      rig.writeDay(0, 1000);
      rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (lon, lat) AS FROM obs");
      CompletableFuture<?> refreshes =
          CompletableFuture.runAsync(
              () -> {
                for (int round = 0; round < 15; round++) {
                  Path file = rig.data().resolve("obs/day-000.parquet");
                  assertThat(file.toFile().setLastModified(1_000_000L * (round + 1))).isTrue();
                  rig.engine().query("REFRESH MATERIALIZED VIEW m");
                }
              },
              work -> new Thread(work).start());
      do {
        assertThat(rig.engine().query("SELECT sum(id) FROM m").rows().toString())
            .isEqualTo("[[500500]]");
      } while (!refreshes.isDone());
      refreshes.join();
      assertThat(rig.stored()).hasSize(2);
    }
  }

  @Test
  void aBuildSpillsWithinASmallBudget() {
    long budget = 32 << 20;
    try (ViewRig rig = new ViewRig(builder -> builder.memoryLimit(budget))) {
      String query =
          "SELECT n, n * 2224920 % 3599993 AS x, n * 1056827 % 1399999 AS y, 'row ' || n AS note"
              + " FROM (SELECT CAST(i AS BIGINT) FROM generate_series(1, 1500000) t(i)) s(n)";
      QueryReport build =
          rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (x, y) AS " + query).report();
      assertThat(build.spilledBytes()).isGreaterThan(budget);
      String sums = "SELECT count(*), sum(n), sum(x - y), sum(length(note) * n) FROM ";
      assertThat(rig.rows(sums + "m")).isEqualTo(rig.rows(sums + "(" + query + ")"));
      assertThat(
              rig.run(sums + "m WHERE x < 100000 AND y < 50000")
                  .report()
                  .scans()
                  .getFirst()
                  .rows()
                  .read())
          .isLessThan(15_000);
    }
  }

  @Test
  void aRefreshListsABucketWhateverTheFreshness() throws IOException {
    Seaweed store = Seaweed.shared();
    try (ViewRig folder = new ViewRig()) {
      folder.writeDay(0, 1000);
      String url = store.upload(folder.data(), "views");
      try (ViewRig rig =
          new ViewRig(
              builder -> builder.store(new BucketStore(url, Seaweed.settings(store.port()))))) {
        rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (lon, lat) AS FROM obs");
        folder.writeDay(1, 10);
        store.put(
            "views/obs/day-001.parquet",
            Files.readAllBytes(folder.data().resolve("obs/day-001.parquet")));
        assertThat(rig.run("REFRESH MATERIALIZED VIEW m").report().scans().getFirst().rows().read())
            .isEqualTo(10);
        QueryResult copy = rig.run("FROM m");
        Answers.assertSame("the copy", copy.rows(), folder.run("FROM obs").rows(), false);
        assertThat(copy.report().warnings()).isEmpty();
      }
    }
  }
}
