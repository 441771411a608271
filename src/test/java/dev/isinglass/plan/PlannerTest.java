package dev.isinglass.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.testing.TestEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What plans look like; `subqueries.slt` and `rewrites.slt` hold their answers.
class PlannerTest {
  private static TestEngine engine;

  @BeforeAll
  static void store() {
    engine = new TestEngine().withExamples();
    store("big", 4000);
    store("middle", 200);
    store("small", 10);
  }

  private static void store(String name, int rows) {
    Schema schema =
        Schema.of(
            new Field("k", DataType.BIGINT),
            new Field("g", DataType.BIGINT),
            new Field("x", DataType.DOUBLE));
    engine.store(
        name,
        500,
        schema,
        LongStream.range(0, rows).mapToObj(i -> List.<Object>of(i, i % 10, i / 4.0)).toList());
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  private static String plan(String sql) {
    return plan(sql, QueryOptions.DEFAULT);
  }

  private static String plan(String sql, QueryOptions options) {
    return engine.query("EXPLAIN " + sql, options).report().plan();
  }

  private static String scan(String table, String sql) {
    return plan(sql)
        .lines()
        .filter(line -> line.contains("Scan " + table))
        .findFirst()
        .orElseThrow()
        .strip();
  }

  @Test
  void filtersReachTheScanThroughAliasesAndOnlyNeededColumnsAreRead() {
    assertThat(scan("big", "SELECT y FROM (SELECT x * 2 AS y, g FROM big) WHERE y > 1 + 2"))
        .isEqualTo("Scan big (x) where x * 2 > 3");
  }

  @Test
  void constantsCrossEqualities() {
    assertThat(
            scan(
                "small",
                "SELECT 1 FROM big b JOIN middle m ON b.k = m.k JOIN small s ON m.k = s.k WHERE b.k"
                    + " < 5"))
        .contains("where k < 5");
  }

  @Test
  void eachTableGetsItsShareOfADisjunction() {
    String sql =
        "SELECT 1 FROM big b, small s WHERE (b.k = s.k AND b.g = 1 AND s.g = 2) OR (b.k = s.k AND"
            + " b.g = 3 AND s.g = 4)";
    assertThat(plan(sql)).contains("HashJoin inner");
    assertThat(scan("big", sql)).contains("where g = 1 OR g = 3");
  }

  @Test
  void aConditionThatCanFailOnlyPrunesBelowAJoin() {
    assertThat(scan("big", "SELECT 1 FROM big b JOIN small s USING (k) WHERE 10 / b.g > 1"))
        .contains("prune by 10 / g > 1")
        .doesNotContain("where");
  }

  @Test
  void floatKeysAndComputedKeysGiveHashJoins() {
    assertThat(plan("SELECT 1 FROM big b JOIN small s ON b.x = s.x")).contains("HashJoin");
    assertThat(plan("SELECT 1 FROM big b, small s WHERE b.k + 1 = s.k")).contains("HashJoin");
  }

  @Test
  void theSmallerSideIsStored() {
    assertThat(plan("SELECT 1 FROM small s JOIN big b USING (k)"))
        .containsSubsequence("Scan big", "Scan small");
    assertThat(plan("SELECT b.g FROM small s LEFT JOIN big b USING (k)"))
        .contains("HashJoin right on");
    assertThat(plan("SELECT k FROM small WHERE k IN (SELECT g FROM big)")).contains("right_semi");
    assertThat(plan("SELECT k FROM small s WHERE NOT EXISTS (SELECT 1 FROM big WHERE g = s.k)"))
        .contains("right_anti");
  }

  @Test
  void aFilterThatRejectsNullMakesAnOuterJoinInner() {
    String join = "SELECT 1 FROM big b LEFT JOIN small s ON b.k = s.k WHERE ";
    assertThat(plan(join + "s.x + 1 > 2")).contains("HashJoin inner");
    assertThat(plan(join + "example_or_zero(s.x) < 2")).contains("HashJoin left");
  }

  @Test
  void notInAndAllNeedNoLoopOverTheSubQuery() {
    assertThat(plan("SELECT k FROM big WHERE g NOT IN (SELECT k FROM middle)"))
        .contains("HashJoin anti", "Aggregate by missing");
    assertThat(plan("SELECT k FROM big WHERE x > ALL (SELECT x FROM middle)")).contains("max(x)");
  }

  @Test
  void eachFurtherSubQueryAddsOnlyItsOwnScans() {
    List<String> counts =
        IntStream.range(0, 12)
            .mapToObj(
                i -> "(SELECT count(*) FROM small s WHERE s.k < m.k AND s.g > %d)".formatted(i))
            .toList();
    for (String sql :
        List.of(
            "SELECT " + String.join(", ", counts) + " FROM middle m",
            "SELECT k FROM middle m WHERE " + String.join(" > 0 AND ", counts) + " > 0")) {
      assertThat(plan(sql).lines().filter(line -> line.contains("Scan "))).hasSize(1 + 2 * 12);
    }
  }

  @Test
  void aRepeatedExpressionIsComputedOnce() {
    assertThat(plan("SELECT exp(x) + 1, exp(x) * 2 FROM big")).containsOnlyOnce("exp(x) AS");
  }

  @Test
  void windowsShareASortThatSuitsThemBoth() {
    assertThat(
            plan(
                "SELECT sum(x) OVER (PARTITION BY g), rank() OVER (PARTITION BY g ORDER BY k) FROM"
                    + " big"))
        .containsOnlyOnce("Sort");
  }

  @Test
  void sixtyFourTablesJoinWithoutACrossProduct() {
    List<Integer> tables = new ArrayList<>(IntStream.range(0, 64).boxed().toList());
    Collections.shuffle(tables, new Random(1));
    String from = tables.stream().map(i -> "small t" + i).collect(Collectors.joining(", "));
    String chain =
        IntStream.range(1, 64)
            .mapToObj(i -> "t%d.k = t%d.g".formatted(i - 1, i))
            .collect(Collectors.joining(" AND "));
    QueryResult result =
        engine.query("SELECT t63.k FROM " + from + " WHERE " + chain + " AND t17.k = 4");
    assertThat(result.rows()).containsExactly(List.of(4L));
    assertThat(result.report().plan()).doesNotContain("NestedLoopJoin");
  }

  @Test
  void aJoinsKeysReachTheScansBelowItsStreamedSide() {
    for (String streamed :
        List.of(
            "big",
            "(SELECT k FROM big GROUP BY k)",
            "(SELECT k FROM big UNION ALL SELECT g FROM middle)",
            "(SELECT b.k, m.x FROM big b LEFT JOIN middle m ON b.g = m.g)")) {
      assertThat(scan("big", "SELECT * FROM " + streamed + " a JOIN small s ON a.k = s.k"))
          .as(streamed)
          .contains("dynamic filter k from join");
    }
  }

  @Test
  void noDynamicFilterRemovesRowsThatMatter() {
    for (String sql :
        List.of(
            "SELECT * FROM big b LEFT JOIN small s ON b.k = s.k",
            "SELECT * FROM big b JOIN small s ON b.k IS NOT DISTINCT FROM s.k",
            "SELECT * FROM big b WHERE NOT EXISTS (SELECT 1 FROM small s WHERE b.k = s.k)",
            "SELECT * FROM (SELECT k FROM big LIMIT 3000) b JOIN small s ON b.k = s.k",
            "SELECT * FROM (SELECT k, sum(x) OVER () FROM big) b JOIN small s ON b.k = s.k",
            "SELECT g, count(*) FROM big GROUP BY g ORDER BY g LIMIT 3")) {
      assertThat(plan(sql)).as(sql).doesNotContain("dynamic filter");
    }
  }

  @Test
  void aTopKSendsItsKeysExpressionToTheScanUnlessPruningIsOffOrItWasReplaced() {
    String sql = "SELECT k FROM big WHERE g > 1 ORDER BY geo_distance_km(x, 0, 5, 53) LIMIT 10";
    assertThat(plan(sql))
        .contains("TopK 10", "dynamic filter geo_distance_km(x, 0, 5, 53) from top-k");
    assertThat(plan(sql, QueryOptions.DEFAULT.withPruning(false))).doesNotContain("dynamic filter");
    assertThat(plan(sql, QueryOptions.DEFAULT.withOffload(OffloadMode.ALL)))
        .doesNotContain("dynamic filter");
  }

  @Test
  void aWithQueryIsComputedOnceIfItAggregatesOrCouldDiffer() {
    for (String query :
        List.of(
            "SELECT g, max(k) AS k FROM big GROUP BY g",
            "SELECT g, sum(x) OVER () AS k FROM big")) {
      assertThat(plan("WITH w AS (" + query + ") SELECT g FROM w WHERE k = (SELECT max(k) FROM w)"))
          .containsOnlyOnce("Scan big")
          .contains("Read #1");
    }
  }

  @Test
  void aPlainWithQueryIsWrittenOutAtEachUse() {
    assertThat(
            plan(
                "WITH w AS (SELECT k, x * 2 AS y FROM big) SELECT 1 FROM w a, w b WHERE a.k = 1 AND b.y > 2"))
        .contains("Scan big (k) where k = 1", "Scan big (x) where x * 2 > 2");
  }

  @Test
  void sharedRowsHoldOnlyWhatTheirReadersAskFor() {
    assertThat(
            scan(
                "big",
                "WITH w AS (SELECT g, max(k) AS k, min(x) AS x FROM big GROUP BY g) SELECT a.k FROM w a, w b WHERE a.g = 1 AND b.g = 2 AND b.k > 0"))
        .isEqualTo("Scan big (k, g) where g = 1 OR g = 2");
  }

  @Test
  void aKeyThatCanFailStaysAKeyBeforeAnotherCondition() {
    for (String join : List.of("JOIN", "LEFT JOIN")) {
      assertThat(plan("SELECT 1 FROM big a " + join + " big b ON a.k + 1 = b.k AND a.x < b.x"))
          .contains("HashJoin");
    }
  }

  @Test
  void guardedSubQueriesDoNotDoubleThePlan() {
    String arms =
        IntStream.range(0, 12)
            .mapToObj(i -> "k = (SELECT max(k) + " + i + " FROM small)")
            .collect(Collectors.joining(" OR "));
    assertThat(plan("SELECT 1 FROM middle WHERE " + arms).lines().count()).isLessThan(300);
  }
}
