package dev.isinglass.view;

import static dev.isinglass.error.ErrorCode.CONFLICT;
import static dev.isinglass.error.ErrorCode.VALIDATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.report.BuildReport;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.Warning;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaterializedViewTest {
  private static final String CREATE = "CREATE MATERIALIZED VIEW m CLUSTER BY (lon, lat) AS ";
  private static final String BOX = " WHERE lon BETWEEN 10 AND 20 AND lat BETWEEN 40 AND 50";

  private final ViewRig rig = new ViewRig();

  @BeforeEach
  void writeFiles() {
    for (int day = 0; day < 10; day++) {
      rig.writeDay(day, 2000);
    }
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private void assertHolds(String view, String query) {
    QueryResult copy = rig.run("FROM " + view);
    QueryResult source = rig.run(query);
    assertThat(copy.schema()).isEqualTo(source.schema());
    Answers.assertSame(query, copy.rows(), source.rows(), false);
    assertThat(copy.report().warnings()).isEmpty();
  }

  private static long filesRead(QueryResult build) {
    return build.report().scans().stream()
        .filter(scan -> scan.table().equals("obs"))
        .mapToLong(scan -> scan.files().read())
        .sum();
  }

  private double shareRead(String sql) {
    ScanReport.Count rows = rig.run(sql).report().scans().getFirst().rows();
    return (double) rows.read() / rows.total();
  }

  @Test
  void theStatementThatTheReportGivesCuresTheSearch() {
    String reason = rig.run("SELECT count(*) FROM obs" + BOX).report().scans().getFirst().reason();
    String cure =
        "CREATE MATERIALIZED VIEW obs_by_lon_lat CLUSTER BY (lon, lat) AS SELECT * FROM obs";
    assertThat(reason).contains("overlap the filter").endsWith(cure);
    assertThat(rig.run(cure).rows()).isEmpty();
    assertHolds("obs_by_lon_lat", "FROM obs");
    assertThat(rig.rows("SELECT sum(id) FROM obs_by_lon_lat" + BOX))
        .isEqualTo(rig.rows("SELECT sum(id) FROM obs" + BOX));
    assertThat(shareRead("SELECT sum(id) FROM obs_by_lon_lat" + BOX)).isLessThan(0.03);
  }

  @Test
  void theAdviceKeepsACallsOptions() throws IOException {
    for (String name : List.of("a", "b")) {
      Files.writeString(rig.data().resolve(name + ".txt"), "x y;z\n1;-9\n5;it's\n9;-8\n");
    }
    String call = "read_csv('*.txt', delimiter => ';', nulls => ['-9', '-8'])";
    String reason =
        rig.run("FROM " + call + " WHERE \"x y\" = 4").report().scans().getFirst().reason();
    rig.run(reason.substring(reason.indexOf("CREATE")));
    Answers.assertSame(
        reason, rig.run("FROM files_by_x_y").rows(), rig.run("FROM " + call).rows(), false);
  }

  @Test
  void theAdviceQuotesKeywords() {
    for (String name : List.of("order", "left", "collate", "isnull", "values")) {
      for (String file : List.of("/a.parquet", "/b.parquet")) {
        rig.write(name + file, "FROM (VALUES (1), (9)) t(\"group\")");
      }
      String search = "FROM \"" + name + "\" WHERE \"group\" = 4";
      String reason = rig.run(search).report().scans().getFirst().reason();
      rig.run(reason.substring(reason.indexOf("CREATE")));
      assertThat(rig.rows("SELECT count(*) FROM " + name + "_by_group")).containsExactly("4");
    }
  }

  @Test
  void aFileThatIsNamedTwiceIsNotReadAgainByARefresh() {
    String query = "FROM read_parquet(['obs/day-001.parquet', 'obs/day-00[01].parquet'])";
    rig.run("CREATE MATERIALIZED VIEW m AS " + query);
    rig.run("REFRESH MATERIALIZED VIEW m");
    assertHolds("m", query);
  }

  @Test
  void skewedNumbersTextAndNullsClusterAlike() {
    String query =
        "SELECT id, exp(lon) AS x, CASE WHEN id % 10 > 0 THEN 'a long common beginning ' || CAST(lat + 200 AS VARCHAR) END AS y FROM obs";
    rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (X, y) AS " + query);
    assertHolds("m", query);
    assertThat(shareRead("SELECT sum(id) FROM m WHERE x BETWEEN 1 AND 1000")).isLessThan(0.2);
    assertThat(
            shareRead(
                "SELECT sum(id) FROM m WHERE y BETWEEN 'a long common beginning 210' AND 'a long common beginning 213'"))
        .isLessThan(0.2);
    assertThat(rig.describe("m").relation().clusterBy()).containsExactly("x", "y");
  }

  @Test
  void everyTypeAndNameComesBack() {
    String query =
        """
        SELECT _file, id AS _source, id AS "ID", id % 2 = 0 AS b, CAST(id % 9 AS TINYINT) AS t, CAST(lon AS REAL) AS r,
          CAST(id AS DECIMAL(30, 2)) AS d, NULL AS nothing, CAST('NaN' AS DOUBLE) AS nan, TIME '10:11:12' AS clock,
          DATE '1200-01-01' AS old, CAST(day AS TIMESTAMP(9)) AS ns, CAST(day AS TIMESTAMPTZ) AS tz, INTERVAL '3 hours' AS h,
          INTERVAL '2 months' AS mo, X'00ff' AS bytes, [id, NULL] AS list, ROW(ship, [lat]) AS parts
        FROM obs WHERE id % 50 < 3\
        """;
    rig.run(
        "CREATE MATERIALIZED VIEW m CLUSTER BY (b, t, r, d, nothing, nan, tz, bytes) AS " + query);
    assertHolds("m", query);
    rig.writeDay(10, 100);
    assertThat(filesRead(rig.run("REFRESH MATERIALIZED VIEW m"))).isOne();
    assertHolds("m", query);
  }

  @Test
  void withoutClusteringTheQuerysOrderStays() {
    rig.run("CREATE MATERIALIZED VIEW m AS SELECT id FROM obs ORDER BY lat, id");
    assertThat(rig.rows("FROM m")).isEqualTo(rig.rows("SELECT id FROM obs ORDER BY lat, id"));
  }

  @Test
  void aRefreshReadsOnlyNewAndChangedFiles() throws IOException {
    rig.run("CREATE VIEW good AS SELECT * FROM obs WHERE ship <> 'ship-1'");
    String query =
        "SELECT id + k AS n, lon, lat FROM good, unnest([0, 1]) u(k) WHERE id % 3 + k > 0";
    rig.run(CREATE + query);
    List<String> first = rig.stored();

    rig.writeDay(10, 500);
    assertThat(rig.describe("m").staleness()).isEqualTo("the table obs has changed");
    assertThat(rig.run("SELECT count(*) FROM m").report().warnings())
        .singleElement()
        .satisfies(warning -> assertThat(warning.code()).isEqualTo(Warning.Code.STALE_VIEW));
    rig.restart();
    QueryResult added = rig.run("REFRESH MATERIALIZED VIEW m");
    assertThat(filesRead(added)).isOne();
    assertThat(added.report().build().step()).isEqualTo(BuildReport.Step.DONE);
    assertThat(rig.stored()).contains(first.getLast());
    assertHolds("m", query);

    rig.writeDay(10, 700);
    assertThat(filesRead(rig.run("REFRESH MATERIALIZED VIEW m"))).isOne();
    assertThat(rig.stored()).contains(first.getLast());
    assertHolds("m", query);

    Files.delete(rig.data().resolve("obs/day-003.parquet"));
    assertThat(filesRead(rig.run("REFRESH MATERIALIZED VIEW m"))).isZero();
    assertHolds("m", query);
    assertThat(rig.stored()).hasSize(3).doesNotContainAnyElementsOf(first);
  }

  @Test
  void anySequenceOfChangesEndsAsAFreshBuildWould() throws IOException {
    rig.run(CREATE + "FROM obs");
    Random random = new Random(7);
    for (int round = 0; round < 30; round++) {
      rig.writeDay(10 + round, 1 + random.nextInt(50));
      Path other = rig.data().resolve("obs/day-%03d.parquet".formatted(random.nextInt(10 + round)));
      if (round % 7 == 6) {
        Files.deleteIfExists(other);
      }
      assertThat(filesRead(rig.run("REFRESH MATERIALIZED VIEW m"))).isOne();
      String summary = "SELECT count(*), sum(id) FROM ";
      assertThat(rig.rows(summary + "m")).isEqualTo(rig.rows(summary + "obs"));
      assertThat(rig.stored()).hasSizeLessThanOrEqualTo(17);
    }
    assertHolds("m", "FROM obs");
  }

  @Test
  void newDaysAreClusteredByPlaceAsFinelyAsTheOld() {
    for (int day = 10; day < 40; day++) {
      rig.writeDay(day, 2000);
    }
    String timed = "SELECT *, id / 1e5 AS t FROM obs";
    rig.run("CREATE MATERIALIZED VIEW m CLUSTER BY (lon, lat, t) AS " + timed);
    rig.writeDay(40, 20_000);
    rig.run("REFRESH MATERIALIZED VIEW m");
    rig.run(
        "CREATE MATERIALIZED VIEW alone CLUSTER BY (lon, lat, t) AS "
            + timed
            + " WHERE id > 4000000");
    String search = BOX + " AND t > 40";
    assertThat(rig.run("SELECT sum(id) FROM m" + search).report().scans().getFirst().rows().read())
        .isLessThan(
            rig.run("SELECT sum(id) FROM alone" + search)
                .report()
                .scans()
                .getFirst()
                .rows()
                .read());
  }

  @Test
  void whatCannotBeRefreshedInPartIsBuiltAgainWithTheReason() {
    rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n + 1");
    Map<String, String> reasons =
        Map.of(
            "SELECT ship, count(*) AS n FROM obs GROUP BY 1", "row by row",
            "SELECT id FROM obs ORDER BY id DESC LIMIT 5", "row by row",
            "SELECT id FROM obs WHERE random() < 2", "row by row",
            "SELECT id FROM obs WHERE id > (SELECT avg(id) FROM obs)", "row by row",
            "SELECT id FROM obs TABLESAMPLE BERNOULLI (50) REPEATABLE (1)", "row by row",
            "SELECT id FROM obs WHERE day < now()", "clock",
            "SELECT f(id) AS n FROM obs", "function");
    int day = 10;
    for (Map.Entry<String, String> entry : reasons.entrySet()) {
      rig.run("CREATE OR REPLACE MATERIALIZED VIEW m AS " + entry.getKey());
      rig.writeDay(day++, 10);
      rig.run("CREATE OR REPLACE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n + " + day);
      assertThat(rig.run("REFRESH MATERIALIZED VIEW m").report().build().reason())
          .contains(entry.getValue());
      assertHolds("m", entry.getKey());
    }
  }

  @Test
  void aFileThatWidensAColumnChangesTheOldRowsToo() {
    rig.write("t/a.parquet", "SELECT 7 AS n");
    rig.run("CREATE MATERIALIZED VIEW m AS SELECT CAST(n / 2 AS DOUBLE) AS half FROM t");
    rig.write("t/b.parquet", "SELECT 1e0 AS n");
    assertThat(rig.run("REFRESH MATERIALIZED VIEW m").report().build().reason())
        .contains("columns");
    assertThat(rig.rows("FROM m")).containsExactly("3.5", "0.5");
    rig.write("t/c.parquet", "SELECT 4e0 AS n, 'new' AS unused");
    assertThat(rig.run("REFRESH MATERIALIZED VIEW m").report().build().rowsKept()).isEqualTo(2);
  }

  @Test
  void stalenessFollowsDefinitionsAndOtherCopies() {
    rig.run("CREATE VIEW v AS SELECT * FROM obs");
    rig.run(CREATE + "FROM v");
    rig.run("CREATE MATERIALIZED VIEW second AS SELECT id FROM m");
    rig.fails("DROP MATERIALIZED VIEW m", CONFLICT, "view second");
    rig.fails("CREATE OR REPLACE VIEW v AS SELECT id, lon FROM obs", CONFLICT, "view m", "lat");
    rig.fails("CREATE OR REPLACE MATERIALIZED VIEW m AS FROM m", VALIDATION, "cannot read itself");
    rig.run("CREATE OR REPLACE VIEW v AS SELECT * FROM obs WHERE id < 5");
    assertThat(rig.describe("second").staleness())
        .isEqualTo("it reads m, and the view v has changed");
    rig.run("REFRESH MATERIALIZED VIEW m");
    assertThat(rig.describe("second").staleness()).isEqualTo("the table m has changed");
    rig.run("REFRESH MATERIALIZED VIEW second");
    assertHolds("second", "SELECT id FROM v");
  }

  @Test
  void aCopyAnswersWhenItsFilesHaveGoneAndAFailedRefreshLeavesIt() throws IOException {
    rig.run(CREATE + "FROM obs");
    List<String> files = rig.stored();
    Files.writeString(rig.data().resolve("obs/day-010.parquet"), "cut short");
    rig.fails("REFRESH MATERIALIZED VIEW m", ErrorCode.BAD_FILE, "day-010");
    Scratch.delete(rig.data().resolve("obs"));
    rig.fails("REFRESH MATERIALIZED VIEW m", VALIDATION, "no longer in the data folder");
    QueryResult count = rig.run("SELECT count(*) FROM m");
    assertThat(count.rows()).containsExactly(List.of(20_000L));
    assertThat(count.report().warnings().getFirst().detail()).contains("the table obs has gone");
    assertThat(rig.stored()).isEqualTo(files);
  }

  @Test
  void aLostFileFailsQueriesUntilARefresh() throws IOException {
    rig.run(CREATE + "FROM obs");
    rig.writeDay(10, 5);
    rig.run("REFRESH MATERIALIZED VIEW m");
    Files.delete(rig.folder().resolve(rig.stored().getLast()));
    rig.fails("SELECT count(*) FROM m", ErrorCode.BAD_FILE, "REFRESH MATERIALIZED VIEW m");
    rig.run("REFRESH MATERIALIZED VIEW m");
    assertHolds("m", "FROM obs");
  }

  @Test
  void aCopyMayBeEmpty() {
    rig.run(CREATE + "FROM obs WHERE id > 1000000");
    rig.run("REFRESH MATERIALIZED VIEW m");
    assertHolds("m", "FROM obs WHERE false");
    rig.writeDay(10, 5);
    rig.run("REFRESH MATERIALIZED VIEW m");
    assertHolds("m", "FROM obs WHERE id > 1000000");
  }

  @Test
  void badColumnsAreRefusedBeforeAnyWork() {
    rig.fails(CREATE + "SELECT lon FROM obs", VALIDATION, "no column lat");
    rig.fails(CREATE + "SELECT lon, [lat] AS lat FROM obs", VALIDATION, "cannot order lat");
    rig.fails("CREATE MATERIALIZED VIEW m CLUSTER BY (id, ID) AS FROM obs", VALIDATION, "twice");
    rig.fails(
        "CREATE MATERIALIZED VIEW m CLUSTER BY (a, b, c, d, e, f, g, h, i) AS FROM obs",
        ErrorCode.LIMIT,
        "at most 8");
    rig.fails("REFRESH MATERIALIZED VIEW obs", VALIDATION, "Unknown materialized view");
  }
}
