package dev.isinglass.exec.window;

import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/// Window functions against DuckDB, over every kind of frame.
class WindowOracleTest {
  private static final TestEngine ENGINE = new TestEngine();
  private static final DuckDb DUCK = new DuckDb(ENGINE);

  private static final List<String> AGGREGATES =
      List.of(
          "count(*)",
          "count(x)",
          "sum(x)",
          "avg(d)",
          "min(s)",
          "max(x)",
          "sum(d)",
          "var_pop(x)",
          "bool_or(x > 40)",
          "sum(x) FILTER (WHERE k > 3)",
          "count(DISTINCT s)",
          "sum(DISTINCT x) FILTER (WHERE k < 9)");
  private static final List<String> FETCHES =
      List.of(
          "first_value(x)",
          "last_value(s)",
          "nth_value(x, 3)",
          "first_value(x IGNORE NULLS)",
          "last_value(x IGNORE NULLS)");
  private static final List<String> EXTENTS =
      List.of(
          "UNBOUNDED PRECEDING AND CURRENT ROW",
          "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
          "UNBOUNDED PRECEDING AND 2 PRECEDING",
          "CURRENT ROW AND UNBOUNDED FOLLOWING",
          "CURRENT ROW AND CURRENT ROW",
          "3 PRECEDING AND 2 FOLLOWING",
          "1 FOLLOWING AND 40 FOLLOWING",
          "5 PRECEDING AND 2 PRECEDING");

  @BeforeAll
  static void storeTables() {
    String rows =
        """
        SELECT i AS id, nullif(hash(i, 1) %% 4, 3)::INTEGER AS p, nullif(hash(i, 2) %% 25, 7)::INTEGER AS k,
          CASE WHEN hash(i, 3) %% 5 > 0 THEN hash(i, 4) %% 50 END::INTEGER AS x, (hash(i, 5) %% 1000 * 0.01)::DECIMAL(9, 2) AS d,
          nullif('s' || hash(i, 6) %% 9, 's0') AS s, TIMESTAMP '2024-01-25' + to_hours((hash(i, 7) %% 2000)::INTEGER) AS t,
          CASE WHEN i %% 2 = 0 THEN 0 ELSE i / 7 END AS skewed
        FROM range(%d) r(i)
        """;
    DUCK.store("few", 2048, rows.formatted(150));
    DUCK.store("many", 8192, rows.formatted(36_000));
  }

  @AfterAll
  static void close() {
    DUCK.close();
    ENGINE.close();
  }

  @TestFactory
  Stream<DynamicTest> frames() {
    SplittableRandom random = new SplittableRandom(3);
    List<String> orders = List.of("k", "k DESC", "k NULLS FIRST", "k DESC NULLS LAST");
    List<String> exclusions = List.of(" EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES");
    List<DynamicTest> tests = new ArrayList<>();
    for (String unit : List.of("ROWS", "RANGE", "GROUPS")) {
      for (String extent : EXTENTS) {
        for (String exclusion : List.of("", exclusions.get(random.nextInt(3)))) {
          // Which of several peers comes first shows in a ROWS frame and in fetched values.
          boolean byRow = unit.equals("ROWS");
          String window =
              "PARTITION BY p ORDER BY %s%s %s BETWEEN %s%s"
                  .formatted(
                      orders.get(random.nextInt(4)), byRow ? ", id" : "", unit, extent, exclusion);
          List<String> calls =
              byRow ? Stream.concat(AGGREGATES.stream(), FETCHES.stream()).toList() : AGGREGATES;
          tests.add(DynamicTest.dynamicTest(window, () -> agree("few", window, calls)));
        }
      }
    }
    return tests.stream();
  }

  @Test
  void ranksAndNeighbours() {
    agree(
        "few",
        "PARTITION BY p ORDER BY k DESC",
        List.of("rank()", "dense_rank()", "percent_rank()", "cume_dist()"));
    agree(
        "few",
        "PARTITION BY s ORDER BY k, id",
        List.of(
            "row_number()",
            "ntile(4)",
            "ntile(1000)",
            "lag(x)",
            "lead(s, 2)",
            "lag(x, 3, -1)",
            "lead(x, -1, k)",
            "lag(x, 0)",
            "lag(x IGNORE NULLS)",
            "lead(x, 2 IGNORE NULLS)"));
  }

  @Test
  void rangesOfTimeAndDecimals() {
    agree(
        "few",
        "ORDER BY t RANGE BETWEEN INTERVAL '2' DAY PRECEDING AND CURRENT ROW",
        List.of("count(*)", "sum(x)"));
    agree(
        "few",
        "ORDER BY t DESC RANGE BETWEEN INTERVAL '1' MONTH PRECEDING AND INTERVAL '5' HOUR"
            + " FOLLOWING",
        List.of("count(*)"));
    agree("few", "ORDER BY d RANGE BETWEEN 0.25 PRECEDING AND 1 FOLLOWING", List.of("count(*)"));
  }

  @Test
  void aggregatesThatReadWholeFrames() {
    agree(
        "few",
        "PARTITION BY p ORDER BY id ROWS 4 PRECEDING",
        List.of("median(x)", "string_agg(s, '+')", "array_agg(x)"));
    agree("few", "PARTITION BY p", List.of("median(x)", "count(DISTINCT s)"));
  }

  @Test
  void oneLargePartitionAmongManySmallOnes() {
    agree(
        "many",
        "PARTITION BY skewed ORDER BY id",
        List.of("row_number()", "sum(x)", "lag(s)", "count(DISTINCT x)"));
    agree(
        "many",
        "PARTITION BY skewed ORDER BY id ROWS BETWEEN 5000 PRECEDING AND 1 FOLLOWING",
        List.of("sum(x)", "min(s)"));
    agree("many", "", List.of("count(*)", "max(s)"));
  }

  private static void agree(String table, String window, List<String> calls) {
    String sql =
        calls.stream()
            .map(call -> call + " OVER (" + window + ")")
            .collect(Collectors.joining(", ", "SELECT id, ", " FROM " + table + " ORDER BY id"));
    // DuckDB wants IGNORE NULLS inside the parentheses, and the standard after them.
    Answers.assertSame(
        sql,
        ENGINE.query(sql.replace(" IGNORE NULLS)", ") IGNORE NULLS")).rows(),
        DUCK.rows(sql),
        true);
  }
}
