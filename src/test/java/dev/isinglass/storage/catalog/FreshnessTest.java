package dev.isinglass.storage.catalog;

import static dev.isinglass.storage.catalog.IndexedArchive.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreshnessTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String ALL = "SELECT id FROM t";

  @TempDir Path state;
  private IndexedArchive archive;

  @AfterEach
  void close() {
    archive.close();
  }

  @Test
  void aListingServesUntilRefreshTableEvenAcrossARestart() {
    open(HOUR).withFiles(2);
    String listed = listed(archive.query(ALL));
    archive.query("SELECT id FROM read_parquet('t/*')");
    archive.put(name(2), 2);

    assertThat(archive.values("SELECT id FROM read_parquet('t/*')")).hasSize(2);
    assertThat(listed(archive.query(ALL))).isEqualTo(listed);
    archive.close();
    assertThat(archive.values(ALL)).containsExactly(0L, 1L);
    assertThat(archive.store.listed).isEmpty();

    assertThat(archive.query("/* new */ refresh table \"T\";").rows()).isEmpty();
    assertThat(archive.store.opened).containsOnly(name(2));
    assertThat(archive.values(ALL)).containsExactly(0L, 1L, 2L);
    assertThat(Instant.parse(listed(archive.query(ALL)))).isAfter(listed);
    assertThat(archive.values("SELECT id FROM read_parquet('t/*')")).hasSize(3);
  }

  @Test
  void refreshTableIsRefusedWithItsReason() {
    open(HOUR).withFiles(1);
    QueryRequest request =
        new QueryRequest(null, "ann", "REFRESH TABLE t", List.of(), QueryOptions.DEFAULT, true);

    assertFails(() -> archive.engine().query(request), ErrorCode.FORBIDDEN, "admin token");
    assertThat(archive.store.listed).isEmpty();
    assertFails(() -> archive.query("REFRESH TABLE tt"), ErrorCode.VALIDATION, "Unknown table tt");
    assertFails(() -> archive.query("REFRESH t"), ErrorCode.SYNTAX, "TABLE");
    assertFails(() -> archive.query("REFRESH TABLE"), ErrorCode.SYNTAX, "name");
    assertFails(() -> archive.query("REFRESH TABLE t; SELECT 1"), ErrorCode.SYNTAX, "end");
  }

  @Test
  void aQueryThatMeetsAReplacedOrDeletedFileListsAgain() {
    open(HOUR).withFiles(3).query(ALL);
    archive.put(name(1), 50);

    // By its old bounds every row of the file would match, and none would be checked.
    QueryResult result = archive.query(ALL + " WHERE id < 10");
    assertThat(result.rows()).containsExactly(List.of(0L), List.of(2L));
    assertThat(result.report().rows()).isEqualTo(2);
    assertThat(result.report().scans()).hasSize(1);

    archive.close();
    archive.store.delete(name(2));
    assertThat(archive.values(ALL)).containsExactly(0L, 50L);
  }

  @Test
  void aFileThatKeepsChangingFailsTheQuery() {
    open(HOUR).withFiles(2).query(ALL);
    AtomicInteger changes = new AtomicInteger();
    archive.store.onOpen = path -> archive.put(path, changes.incrementAndGet());

    assertFails(() -> archive.query(ALL), ErrorCode.BAD_FILE, "it changed");
    assertThat(changes).hasValueLessThan(30);
  }

  @Test
  void aSinkThatCannotRetractIsNeverToldAnythingTwice() {
    open(HOUR).withFiles(2).query(ALL);
    List<String> calls = new ArrayList<>();
    Consumer<String> run =
        sql ->
            archive.engine().submit(QueryRequest.of(sql, QueryOptions.DEFAULT)).run(noting(calls));

    archive.put(name(0), 7);
    run.accept(ALL + " LIMIT 1");
    assertThat(calls).containsExactly("[id]", "7");

    calls.clear();
    archive.store.put(
        name(0),
        IndexedArchive.parquet(Schema.of(new Field("x", DataType.BIGINT)), List.of(List.of(1L))));
    assertFails(() -> run.accept("FROM t"), ErrorCode.BAD_FILE, name(0));
    assertThat(calls).containsExactly("[id]");
  }

  private static ResultSink noting(List<String> calls) {
    return new ResultSink() {
      @Override
      public void start(Schema schema) {
        calls.add(schema.names().toString());
      }

      @Override
      public void write(Batch batch) {
        calls.add(String.valueOf(Values.get(batch.column(0), 0)));
      }
    };
  }

  @Test
  void aTableInUseIsRefreshedInTheBackground() throws Exception {
    open(Duration.ofMillis(400)).withFiles(2).query(ALL);
    CompletableFuture<String> opened = new CompletableFuture<>();
    archive.store.onOpen = opened::complete;
    archive.put(name(2), 2);

    assertThat(opened.get(2, TimeUnit.MINUTES)).isEqualTo(name(2));
  }

  @Test
  void aFilterOnPartitionsSparesListingTheOthers() {
    partitions();
    archive.put("t/year=2/day=1/new.parquet", 99);

    for (String from : List.of("t", "read_parquet('t/**/*.parquet')", "read_parquet('t/*/*/*')")) {
      archive.query("SELECT 1 FROM " + from);
      assertThat(archive.values("SELECT id FROM " + from + " WHERE year = 2 AND day < 2"))
          .containsExactly(21L, 99L);
      assertThat(archive.store.listed).allMatch(path -> path.startsWith("t/year=2/day=1/"));
    }
  }

  @Test
  void everyScanOfATableGetsItsPartitionsListed() {
    partitions();
    archive.put("t/year=1/day=1/new.parquet", 97);
    archive.put("t/year=2/day=2/new.parquet", 98);
    archive.put("t/year=3/day=1/new.parquet", 99);
    archive.store.delete("t/year=1/day=1/a.parquet");

    assertThat(
            archive.values(
                """
                WITH w AS MATERIALIZED (SELECT id FROM t WHERE year = 1 AND day = 1)
                SELECT a.id FROM w a, w b
                UNION ALL SELECT (SELECT max(id) FROM t WHERE year = 2)"""))
        .containsExactlyInAnyOrder(97L, 98L);
    assertThat(archive.store.listed).noneMatch(path -> path.contains("year=3"));
    assertThat(archive.values("SELECT max(id) FROM t")).containsExactly(99L);
  }

  @Test
  void aNewColumnOrTypeCountsThoughTheFilterSkipsItsPartition() {
    partitions();
    archive.store.put(
        "t/year=3/day=1/b.parquet",
        IndexedArchive.parquet(Schema.of(new Field("x", DataType.BIGINT)), List.of(List.of(1L))));
    assertThat(archive.values("SELECT count(x) FROM t WHERE year = 1")).containsExactly(0L);

    archive.put("t/year=unknown/day=1/a.parquet", 0);
    assertThat(archive.values("SELECT year FROM t WHERE day = 2 AND year = '1'"))
        .containsExactly("1");
  }

  @Test
  void theReportNamesTheSettingWhenListingIsMostOfTheTime() {
    open(Duration.ZERO).withFiles(1000).query(ALL + " LIMIT 0");
    TableCatalog catalog = archive.engine().catalog();
    archive.store.onList = () -> LockSupport.parkNanos(200_000_000);

    CatalogSnapshot snapshot = catalog.snapshot(false);
    assertThat(snapshot.slowListing()).isEmpty();
    snapshot.find("t");
    assertThat(snapshot.slowListing().orElseThrow().detail()).contains("isinglass.freshness");
  }

  private void partitions() {
    open(Duration.ZERO);
    for (int year = 1; year <= 3; year++) {
      for (int day = 1; day <= 2; day++) {
        archive.put("t/year=%d/day=%d/a.parquet".formatted(year, day), 10L * year + day);
      }
    }
    archive.query(ALL);
  }

  private IndexedArchive open(Duration freshness) {
    archive = new IndexedArchive(state, freshness);
    return archive;
  }

  private static String listed(QueryResult result) {
    return result.report().scans().getFirst().listed();
  }

  private static void assertFails(Runnable action, ErrorCode code, String part) {
    assertThatThrownBy(action::run)
        .hasMessageContaining(part)
        .isInstanceOfSatisfying(
            IsinglassException.class, failure -> assertThat(failure.code()).isEqualTo(code));
  }
}
