package dev.isinglass.exec.scan;

import static dev.isinglass.storage.parquet.write.ParquetFixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.hooks.Lab;
import dev.isinglass.report.ScanReport;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a scan skips, and what it reports. The table `line` has ten row groups of 100 rows, in
/// which everything but `mixed` grows with `id`.
class ScanPruningTest {
  private static final Schema LINE =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("x", DataType.DOUBLE),
          new Field("day", DataType.DATE),
          new Field("name", DataType.VARCHAR),
          new Field("mixed", DataType.BIGINT));
  private static final Schema VALUES =
      Schema.of(new Field("id", DataType.BIGINT), new Field("x", DataType.DOUBLE));

  @TempDir static Path data;
  private static Lab lab;

  @BeforeAll
  static void writeTables() {
    List<List<Object>> line =
        LongStream.range(0, 1000)
            .mapToObj(
                id ->
                    row(
                        id,
                        id / 100.0,
                        LocalDate.of(2020, 1, 1).plusDays(id),
                        String.format(Locale.ROOT, "n%03d", id),
                        id % 100 * 20 + id / 100))
            .toList();
    WriterOptions options = WriterOptions.DEFAULT.withRowGroupRows(100);
    ParquetFixtures.write(data.resolve("line/a.parquet"), LINE, options, line.subList(0, 500));
    ParquetFixtures.write(data.resolve("line/b.parquet"), LINE, options, line.subList(500, 1000));
    ParquetFixtures.write(
        data.resolve("paged.parquet"), LINE, WriterOptions.DEFAULT.withPageRows(50), line);
    ParquetFixtures.write(
        data.resolve("bloomed.parquet"), LINE, options.withBloomColumns("mixed"), line);
    ParquetFixtures.write(data.resolve("bare.parquet"), LINE, options.withStatistics(false), line);
    ParquetFixtures.write(
        data.resolve("odd.parquet"),
        VALUES,
        WriterOptions.DEFAULT.withRowGroupRows(2).withBloomColumns("x"),
        List.of(
            row(1L, 3.0),
            row(2L, Double.NaN),
            row(3L, null),
            row(4L, null),
            row(5L, -1e-17),
            row(6L, -1e-17),
            row(7L, -0.0),
            row(8L, -0.0),
            row(9L, Double.POSITIVE_INFINITY),
            row(Long.MAX_VALUE, 3.0)));
    lab =
        new Lab(
            data,
            ScalarFunction.named("opaque")
                .args(SqlType.DOUBLE)
                .returns(SqlType.DOUBLE)
                .ofDouble(x -> x));
  }

  @AfterAll
  static void close() {
    lab.close();
  }

  private static ScanReport scan(String sql) {
    return lab.checked(sql).scans().getFirst();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id BETWEEN 150 AND 250                              | 2
          id IN (5, 905, NULL)                                | 2
          id NOT IN (5, NULL)                                 | 0
          id / 200 = 1                                        | 2
          id * 2 + 1 < 100                                    | 1
          CAST(x AS INTEGER) = 3                              | 1
          abs(x - 5.5) < 0.25                                 | 1
          sqrt(x) > 3.01                                      | 1
          floor(x) = 4                                        | 1
          ceil(x) = 10                                        | 1
          round(x) = 4                                        | 2
          power(x - 5.5, 2) < 0.1                             | 1
          ln(x + 1) < 0.5                                     | 1
          exp(x) > 10000                                      | 1
          sin(x) > 0.999                                      | 2
          cos(x) < -0.999                                     | 2
          date_trunc('month', day) = DATE '2020-02-01'        | 1
          EXTRACT(YEAR FROM day) = 2022                       | 3
          EXTRACT(MONTH FROM day) = 6                         | 6
          CASE WHEN id < 500 THEN id ELSE -id END > 450       | 1
          COALESCE(id, -1) < 0                                | 0
          name LIKE 'n42%'                                    | 1
          name NOT LIKE 'n4%'                                 | 9
          id IS NULL                                          | 0
          _file LIKE 'line/b%'                                | 5
          """)
  void statisticsPassThroughBuiltIns(String filter, long rowGroups) {
    assertThat(scan("SELECT id FROM line WHERE " + filter).rowGroups())
        .isEqualTo(new ScanReport.Count(10, rowGroups));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x <> 3 AND id < 3                          | [2]
          NOT (x < 5) AND id < 9                     | [2]
          x <> x                                     | [2]
          x >= 3 AND id < 3                          | [1]
          x = 0                                      | [7, 8]
          x * 0 <> 0                                 | [2, 9]
          1 / x < -1e300                             | [7, 8]
          x + 1 = 1                                  | [5, 6, 7, 8]
          example_add_one(x) = 1                     | [5, 6, 7, 8]
          example_or_zero(x) = 0                     | [3, 4, 7, 8]
          example_add_one(id) = 9223372036854775808e0 | [9223372036854775807]
          CAST(id AS VARCHAR) > '9'                  | [9223372036854775807]
          """)
  void nullNanZeroAndRoundingLoseNoRow(String filter, String ids) {
    assertThat(lab.checked("SELECT id FROM odd WHERE " + filter).column()).hasToString(ids);
  }

  @Test
  void aFilterThatAlwaysHoldsStillRaisesItsOverflow() {
    assertThatThrownBy(() -> lab.run("SELECT id FROM odd WHERE id + 1 > 0"))
        .isInstanceOfSatisfying(
            IsinglassException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.ARITHMETIC));
  }

  @Test
  void aConditionThatStatisticsProveIsNotEvaluated() {
    AtomicInteger calls = new AtomicInteger();
    ScalarFunction counted =
        ScalarFunction.named("counted")
            .args(SqlType.BIGINT)
            .returns(SqlType.BIGINT)
            .bounds(args -> Optional.of(args.getFirst()))
            .ofLong(id -> calls.incrementAndGet() > 0 ? id : 0);
    try (Lab counting = new Lab(data, counted)) {
      assertThat(counting.run("SELECT id FROM line WHERE counted(id) >= 150 AND mixed > 10").rows())
          .hasSize(842);
      assertThat(calls.get()).isBetween(1, 100);
    }
  }

  @Test
  void theCountersTellFilesRowGroupsAndRows() {
    ScanReport report = scan("SELECT name FROM line WHERE id < 150");
    assertThat(List.of(report.files(), report.rowGroups(), report.rows()))
        .containsExactly(
            new ScanReport.Count(2, 1),
            new ScanReport.Count(10, 2),
            new ScanReport.Count(1000, 200));
    assertThat(report.bytesRead()).isPositive();
    assertThat(report.reason()).isNull();
    ScanReport planned = lab.explain("SELECT name FROM line WHERE id < 150").getFirst();
    assertThat(planned.rowGroups()).isEqualTo(report.rowGroups());
    assertThat(planned.bytesRead()).isZero();
  }

  @Test
  void pagesArePrunedWithinARowGroup() {
    assertThat(scan("SELECT name FROM paged WHERE id BETWEEN 60 AND 110 OR x > 9.6").rows().read())
        .isEqualTo(150);
    ScanReport derived = scan("SELECT name FROM paged WHERE example_add_one(x) < 1.25");
    assertThat(derived.rows().read()).isEqualTo(50);
    assertThat(derived.reason()).isNull();
  }

  @Test
  void boundsHooksPrunePages() {
    String sql = "SELECT name FROM paged WHERE example_hypot(x - 5.25, 0) < 0.1";
    assertThat(scan(sql).rows().read()).isEqualTo(50);
    assertThat(lab.withoutHooks(sql).scans().getFirst().rows().read()).isGreaterThan(500);
  }

  @Test
  void formulasInSqlPrune() {
    for (String condition :
        List.of(
            "12742 * asin(sqrt(sind((x - 5.5) / 2) ^ 2 + cosd(x) * cosd(5.5) * sind(x - 5.5) * sind(x - 5.5))) < 20",
            "6371 * acos(least(1, sind(x) * sind(90) + cosd(x) * cosd(90))) > 9950",
            "atan2(sqrt(x / 10), sqrt(1 - x / 10)) < 0.1",
            "(x - 5.5) * (x - 5.5) + id * 0.0001 < 0.06",
            "x % 360 BETWEEN 5.2 AND 5.4",
            "abs(to_timestamp(id) - TIMESTAMPTZ '1970-01-01 00:09:10') < INTERVAL '10 seconds'")) {
      assertThat(scan("SELECT name FROM line WHERE " + condition).rowGroups().read())
          .as(condition)
          .isEqualTo(1);
    }
  }

  @Test
  void bloomFiltersPruneWhereRangesOverlap() {
    assertThat(scan("SELECT id FROM line WHERE mixed = 503").rowGroups().read()).isEqualTo(10);
    assertThat(scan("SELECT id FROM bloomed WHERE mixed = 503").rowGroups().read()).isEqualTo(1);
    assertThat(scan("SELECT id FROM bloomed WHERE mixed IN (503, 507, 515)").rowGroups().read())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id",
        "id DESC",
        "x",
        "name DESC",
        "day DESC",
        "example_hypot(x - 5.5, 0)",
        "abs(id - 450), id"
      })
  void aTopKVisitsTheBestRowGroupFirstAndStops(String order) {
    assertThat(scan("SELECT id FROM line ORDER BY " + order + " LIMIT 3").rowGroups().read())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x DESC NULLS LAST LIMIT 2 | [2, 9]
          x DESC LIMIT 3            | [3, 4, 2]
          x NULLS FIRST LIMIT 3     | [3, 4, 5]
          x, id DESC LIMIT 5        | [6, 5, 8, 7, 9223372036854775807]
          x LIMIT 2 OFFSET 7        | [2, 3]
          """)
  void aTopKPlacesNullsNansAndTies(String order, String ids) {
    assertThat(lab.checked("SELECT id FROM odd ORDER BY " + order).column()).hasToString(ids);
  }

  @Test
  void manyWorkersWaitForTheFirstCutoff() {
    List<List<Object>> rows = LongStream.range(0, 20_000).mapToObj(id -> row(id, 0.0)).toList();
    ParquetFixtures.write(data.resolve("tall.parquet"), VALUES, 1_000, rows);
    try (Engine engine =
        Engine.builder(data, data.resolve(".state")).threads(8).devices(List.of()).build()) {
      QueryResult result = engine.query("SELECT id FROM tall ORDER BY id DESC LIMIT 1");
      assertThat(result.rows()).containsExactly(List.of(19_999L));
      assertThat(result.report().scans().getFirst().rowGroups().read()).isEqualTo(1);
    }
  }

  @Test
  void aLargeRowGroupThatIsCutCountsOnceAndKeepsItsOrder() {
    int size = 300_000;
    ParquetFixtures.write(
        data.resolve("huge.parquet"),
        VALUES,
        size,
        LongStream.range(0, size).mapToObj(id -> row(id, 0.0)).toList());
    try (Engine engine =
        Engine.builder(data, data.resolve(".state")).threads(4).devices(List.of()).build()) {
      QueryResult result = engine.query("SELECT id FROM huge WHERE bitor(id, 0) % 50000 = 1");
      assertThat(result.rows())
          .hasToString("[[1], [50001], [100001], [150001], [200001], [250001]]");
      ScanReport report = result.report().scans().getFirst();
      assertThat(report.rowGroups()).isEqualTo(new ScanReport.Count(1, 1));
      assertThat(report.rows().read()).isEqualTo(size);
    }
  }

  @Test
  void aJoinsKeysSpareACostlyFilterTheRowsWithoutAPartner() {
    AtomicInteger calls = new AtomicInteger();
    ScalarFunction costly =
        ScalarFunction.named("costly")
            .args(SqlType.BIGINT)
            .returns(SqlType.BOOLEAN)
            .ofLongPredicate(id -> calls.incrementAndGet() > 0 && id != 900);
    String sql =
        "SELECT id FROM (SELECT id FROM line WHERE costly(id)) t JOIN (VALUES (5), (900), (995)) v"
            + " (k) ON id = k ORDER BY 1";
    try (Lab counting = new Lab(data, costly)) {
      assertThat(counting.run(sql).column()).containsExactly(5L, 995L);
      assertThat(calls.get()).isLessThan(100);
    }
  }

  @Test
  void aJoinsKeysPruneItsOtherSide() {
    String join = "SELECT name FROM line JOIN (VALUES %s) v (k) ON %s = k ORDER BY 1";
    assertThat(scan(join.formatted("(120), (230), (NULL)", "id")).rowGroups().read()).isEqualTo(2);
    String floats = "(2.5e0), (CAST('NaN' AS DOUBLE)), (3.5e0)";
    assertThat(scan(join.formatted(floats, "x")).rowGroups().read()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"0, NaN, 2", "-0.0, 3, 4", "Infinity, 4, 1", "-1e-17, -Infinity, 2", "NaN, NaN, 0"})
  void aJoinsFloatKeysLoseNoPartner(String one, String other, long pairs) {
    String sql =
        "SELECT count(*) FROM odd JOIN (VALUES ('%s'), ('%s')) v (k) ON x = CAST(k AS DOUBLE)"
            .formatted(one, other);
    scan(sql);

    assertThat(lab.run(sql).column()).containsExactly(pairs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          line WHERE opaque(x) > 5                          | opaque has no hook
          line WHERE NOT example_in_box(x, x, 1, 1, 2, 2)   | example_in_box is negated
          bare WHERE id = 5                                 | no statistics for id
          line WHERE mixed > 500                            | the ranges of mixed overlap
          line WHERE md5(name) < 'a'                        | statistics say nothing about md5(name)
          line WHERE id >= 0                                | every row matches
          """)
  void theReportSaysWhyNothingWasPruned(String from, String reason) {
    assertThat(scan("SELECT id FROM " + from).reason()).contains(reason);
  }

  @Test
  void theReportSaysWhatWasSwitchedOff() {
    String sql = "SELECT id FROM line WHERE example_add_one(x) > 9";
    assertThat(lab.plain(sql).scans().getFirst().reason()).isEqualTo("pruning is off");
    assertThat(lab.withoutHooks(sql).scans().getFirst().reason()).startsWith("hooks are off");
  }

  @Test
  void aDamagedFileFailsTheQueryUnlessItIsPruned() throws IOException {
    ParquetFixtures.write(
        data.resolve("parts/part=1/good.parquet"), VALUES, 10, List.of(row(1L, 1.0)));
    Files.writeString(
        Files.createDirectories(data.resolve("parts/part=2")).resolve("bad.parquet"),
        "not a Parquet file");
    assertThat(lab.run("SELECT id FROM parts WHERE part = 1").column()).containsExactly(1L);
    assertThatThrownBy(() -> lab.run("SELECT id FROM parts WHERE id = 1"))
        .hasMessageContaining("bad.parquet");
  }
}
