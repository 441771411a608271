package dev.isinglass.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.expr.Expr;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.PlanText;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plugin.Functions;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.TestEngine;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which rules the report lists, and what is left of Calcite afterwards.
class RulesTest {
  private static TestEngine engine;
  private static PlanNode lastPlan;

  @BeforeAll
  static void start() {
    engine =
        new TestEngine(
                builder ->
                    builder.addPhaseAfter(
                        "check the plan", new Phase("keep", draft -> lastPlan = draft.physical())))
            .withExamples();
    engine.store(
        "t", 4, "SELECT n AS k, n / 2e0 AS x, ARRAY[n] AS items FROM generate_series(1, 9) g(n)");
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FoldConstants | SELECT k FROM t WHERE k > 1 + 1
      SplitNullAwareIn | SELECT k IN (SELECT k FROM t) FROM t
      PushFilterThroughProject | SELECT * FROM (SELECT x * 2 AS y FROM t) WHERE y > 3
      PushFilterThroughSort | SELECT * FROM (SELECT k FROM t ORDER BY x) WHERE k > 3
      PushFilterThroughAggregate | SELECT k FROM t GROUP BY k HAVING k > 3
      PushFilterThroughWindow | SELECT rank() OVER (PARTITION BY k ORDER BY x) FROM t QUALIFY k > 3
      PushFilterThroughUnnest | SELECT i FROM t, unnest(items) u (i) WHERE k > 3
      PushFilterThroughUnion | SELECT * FROM (SELECT k FROM t UNION ALL SELECT k FROM t) WHERE k > 3
      MergeFilterIntoJoin | SELECT 1 FROM t a, t b WHERE a.k = b.k
      PushInnerJoinConditions | SELECT 1 FROM t a JOIN t b ON a.k = b.k AND a.k > 5
      PushOneSidedJoinConditions | SELECT 1 FROM t a LEFT JOIN t b ON a.k = b.k AND b.x > 1
      MarkJoinToSemiJoin | SELECT k FROM (SELECT k, EXISTS (SELECT 1 FROM t b WHERE b.k > a.k) AS found FROM t a) WHERE found
      ApplyHooks | SELECT k FROM t WHERE geo_distance_km(x, x, 1, 1) < 100
      ReduceToExtremes | SELECT k FROM t WHERE x > ANY (SELECT x FROM t)
      DropDependentKeys | SELECT count(*) FROM t GROUP BY k, k + 1
      SumBeforeAdding | SELECT sum(s + 1) FROM (SELECT CAST(k AS SMALLINT) AS s FROM t LIMIT 5)
      SplitDistinctAggregate | SELECT count(DISTINCT x) FROM t
      ProjectAfterTopK | SELECT exp(x) FROM t ORDER BY k LIMIT 2
      SearchNearest | SELECT 1 FROM t a, t b QUALIFY row_number() OVER (PARTITION BY a.x ORDER BY abs(a.x - b.x)) = 1
      ShareExpressions | SELECT exp(x) + 1, exp(x) * 2 FROM t
      """)
  void aRuleThatChangesThePlanIsListedOnce(String rule, String sql) {
    assertThat(engine.query(sql).report().rules()).contains(new QueryReport.RuleUse(rule, 1));
  }

  @Test
  void aRuleThatChangesNothingIsNotListed() {
    assertThat(engine.query("SELECT k FROM t WHERE k > 1 ORDER BY x").report().rules()).isEmpty();
    assertThat(
            engine
                .query(
                    "SELECT k FROM t WHERE geo_distance_km(x, x, 1, 1) < 100",
                    QueryOptions.DEFAULT.withHooks(false))
                .report()
                .rules())
        .extracting(QueryReport.RuleUse::name)
        .doesNotContain("ApplyHooks");
  }

  @Test
  void offloadFiresForEachOperatorThatItTakes() {
    assertThat(
            engine
                .query(
                    "SELECT k FROM t WHERE k > 1 ORDER BY x",
                    QueryOptions.DEFAULT.withOffload(OffloadMode.ALL))
                .report()
                .rules())
        .containsExactly(new QueryReport.RuleUse("Offload", 2));
  }

  @Test
  void nodesThatReadAlikeAreNotMerged() {
    assertThat(
            engine
                .query(
                    "SELECT count(DISTINCT r) FROM (SELECT random() AS r UNION ALL SELECT random()) WHERE r < 2")
                .rows())
        .containsExactly(List.of(2L));
  }

  @Test
  void eachBranchOfAWideUnionIsRewrittenOnce() {
    String branch = "SELECT k + 1 AS j FROM t WHERE geo_distance_km(x, x, 1, 1) < 100";
    String sql =
        "EXPLAIN SELECT * FROM ("
            + String.join(" UNION ALL ", Collections.nCopies(100, branch))
            + ") WHERE j > 2";
    assertThat(engine.query(sql).report().rules())
        .contains(
            new QueryReport.RuleUse("ApplyHooks", 100),
            new QueryReport.RuleUse("PushFilterThroughProject", 100));
  }

  @Test
  void aUnionTooWideForOneNodeKeepsItsOrderAndNames() {
    String branches =
        IntStream.range(0, 129)
            .mapToObj(i -> "SELECT %d AS n%d".formatted(i, i))
            .collect(Collectors.joining(" UNION ALL "));
    QueryResult result = engine.query("SELECT * FROM (" + branches + ") WHERE n0 % 2 = 0");
    assertThat(result.schema().names()).containsExactly("n0");
    assertThat(result.rows())
        .isEqualTo(LongStream.rangeClosed(0, 64).mapToObj(i -> List.of(2 * i)).toList());
    assertThat(result.report().plan().lines().filter(line -> line.endsWith("Union"))).hasSize(4);
  }

  @Test
  void theExecutablePlanHoldsNothingOfCalcite() throws IllegalAccessException {
    engine.query(
        "WITH w AS (SELECT k, sum(x) AS s FROM t WHERE k > 1 GROUP BY k) SELECT rank() OVER (ORDER BY a.s) FROM w a JOIN w b USING (k)",
        QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    reach(lastPlan, reached);

    assertThat(reached).hasAtLeastOneElementOfType(PlanNode.Extension.class);
    assertThat(reached.stream().map(Object::getClass))
        .noneMatch(
            type ->
                type.getName().startsWith("org.apache.calcite")
                    || RelNode.class.isAssignableFrom(type)
                    || RelOptRule.class.isAssignableFrom(type)
                    || type == Expr.Variable.class);
  }

  @Test
  void aPlanWithDevicesAndDynamicFiltersSerialises() {
    engine.query(
        "SELECT a.k, sum(b.x) FROM t a JOIN t b ON a.k = b.k AND a.x < b.x GROUP BY 1 ORDER BY 2",
        QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    PlanNode leaf = lastPlan;
    while (!leaf.inputs().isEmpty()) {
      leaf = leaf.inputs().getFirst();
    }
    PortableValues.Lookup lookup =
        new PortableValues.Lookup(Functions.empty(), ((Scan) leaf).table());

    assertThat(PlanText.of(lastPlan)).contains("[on cpu]", "dynamic filter");
    assertThat(
            PlanText.of(
                PortableValues.read(PortableValues.write(lastPlan), PlanNode.class, lookup)))
        .isEqualTo(PlanText.of(lastPlan));
  }

  private static void reach(Object value, Set<Object> reached) throws IllegalAccessException {
    if (value == null || !reached.add(value)) {
      return;
    }
    if (value instanceof Collection<?> items) {
      for (Object item : items) {
        reach(item, reached);
      }
    } else if (value.getClass().getName().startsWith("dev.isinglass")) {
      for (Field field : value.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          reach(field.get(value), reached);
        }
      }
    }
  }
}
