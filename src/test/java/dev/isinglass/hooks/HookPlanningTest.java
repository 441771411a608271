package dev.isinglass.hooks;

import static dev.isinglass.hooks.TestFunctions.real;
import static dev.isinglass.hooks.TestFunctions.test;
import static dev.isinglass.report.HookDecision.Outcome.BOUNDS;
import static dev.isinglass.report.HookDecision.Outcome.EXACT;
import static dev.isinglass.report.HookDecision.Outcome.FAILED;
import static dev.isinglass.report.HookDecision.Outcome.NECESSARY;
import static dev.isinglass.report.HookDecision.Outcome.NONE;
import static dev.isinglass.report.HookDecision.Outcome.RANGE;
import static dev.isinglass.sdk.Expr.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.sdk.Volatility;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the planner makes of implies and propagate hooks. In the table `line`, `x` runs from 0 to
/// 99 and `y` back, in ten row groups.
class HookPlanningTest {
  private static final ScalarFunction ABOVE_90 =
      above("above_90", args -> Implication.necessary(args.getFirst().greaterThan(literal(90.0))));

  @TempDir static Path data;

  @BeforeAll
  static void writeTables() {
    Schema schema =
        Schema.of(
            new Field("id", DataType.BIGINT),
            new Field("x", DataType.DOUBLE),
            new Field("y", DataType.DOUBLE));
    ParquetFixtures.write(
        data.resolve("line.parquet"),
        schema,
        10,
        LongStream.range(0, 100)
            .mapToObj(id -> List.of(id, (double) id, 99.0 - (double) id))
            .toList());
  }

  private static ScalarFunction above(
      String name, Function<List<Expr>, Optional<Implication>> rule) {
    return test(name).implies(rule).ofDoublePredicate(x -> x > 90);
  }

  private static Lab.Answer where(String filter, ScalarFunction... functions) {
    return query("SELECT id FROM line WHERE " + filter, functions);
  }

  private static Lab.Answer query(String sql, ScalarFunction... functions) {
    try (Lab lab = new Lab(data, functions)) {
      return lab.checked(sql);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          example_in_box(x, y, 12, 0, 15, 99)                   | NECESSARY | 1 | x >= 12
          example_in_box(x, y, 6 * 2, 0, 15, 99) IS TRUE        | NECESSARY | 1 | x >= 12
          example_in_box(example_add_one(x), y, 13, 0, 16, 99)  | RANGE     | 1 | x >= 11.99999
          example_is_positive(x - 95)                           | EXACT     | 1 | > 0
          example_add_one(x + 1) > 95                           | RANGE     | 1 | x >= 92.99999
          example_add_one(-x / 4) >= 0                          | RANGE     | 1 | x <= 4.00000
          example_add_one(50 - x * 2) BETWEEN 41 AND 45         | RANGE     | 1 | x >= 2.99999
          example_add_one(id) IN (3, 5)                         | RANGE     | 1 | id <= 4
          example_add_one(id / 2) = 2                           | RANGE     | 1 | id <= 4
          test_sum(x, y) <= 99 AND y >= 95                      | RANGE     | 1 | x <= 4.00000
          example_hypot(x - 15, 0) < 2                          | BOUNDS    | 1 | example_hypot
          NOT example_add_one(x) > 5                            | BOUNDS    | 1 | example_add_one
          example_hypot(x, y) < -1                              | BOUNDS    | 0 | FALSE
          above_90(x) OR example_in_box(x, y, 1, 0, 2, 99)      | NECESSARY | 2 | x > 90
          above_90(x) OR example_hypot(x, 0) < 2                | NECESSARY | 2 | x > 90
          above_90(x) OR x < 5                                  | NECESSARY | 2 | x > 90
          """)
  void aHookPrunes(String filter, HookDecision.Outcome outcome, int rowGroups, String predicate) {
    Lab.Answer answer = where(filter, ABOVE_90, TestFunctions.SUM);
    assertThat(answer.rowGroupsRead()).isEqualTo(rowGroups);
    assertThat(answer.hooks())
        .filteredOn(hook -> hook.outcome() == outcome)
        .anySatisfy(hook -> assertThat(hook.predicate()).contains(predicate));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NOT above_90(x)",
        "above_90(x) IS FALSE",
        "above_90(x) = FALSE",
        "above_90(x) IS NOT TRUE",
        "above_90(x) IS NOT NULL",
        "CASE WHEN above_90(x) THEN 0 ELSE 1 END = 1",
        "above_90(x) OR opaque(x) < 50"
      })
  void aNecessaryRuleHoldsOnlyWhereTheCallMustBeTrue(String filter) {
    Lab.Answer answer = where(filter, ABOVE_90, real("opaque").ofDouble(x -> x));
    assertThat(answer.rowGroupsRead()).isEqualTo(10);
    assertThat(answer.outcomes()).containsOnly(NONE);
    assertThat(answer.hooks()).allSatisfy(hook -> assertThat(hook.reason()).isNotBlank());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM (SELECT id, x + 0 AS z FROM line) t WHERE above_90(z)                                | 1
          WITH t AS (SELECT id, above_90(x) AS far FROM line) SELECT id FROM t WHERE far                      | 1
          SELECT z FROM (SELECT x AS z FROM line UNION ALL SELECT y FROM line) t WHERE above_90(z)            | 2
          SELECT x FROM (SELECT x, count(*) FROM line GROUP BY x) t WHERE above_90(x) ORDER BY x              | 1
          SELECT a.id FROM line a JOIN line b ON a.y = b.x AND above_90(a.x) AND above_90(b.y) ORDER BY 1     | 2
          SELECT id FROM line WHERE id IN (SELECT id FROM line WHERE above_90(x)) ORDER BY 1                  | 2
          SELECT count(b.id), count(*) FROM line a LEFT JOIN line b ON a.id = b.id AND above_90(b.x)          | 11
          SELECT count(b.id), count(*) FROM line a LEFT JOIN line b ON a.id = b.id AND above_90(a.x)          | 20
          SELECT count(*) FROM line a LEFT JOIN line b ON a.id = b.id + 50 WHERE example_or_zero(b.x) = 0     | 20
          """)
  void derivedConditionsMoveLikeAnyOther(String sql, int mostRowGroups) {
    assertThat(query(sql, ABOVE_90).rowGroupsRead()).isLessThanOrEqualTo(mostRowGroups);
  }

  @Test
  void anExactRuleReplacesTheCallInTheSelectListToo() {
    AtomicInteger calls = new AtomicInteger();
    ScalarFunction counted =
        test("counted")
            .implies(args -> Implication.exact(args.getFirst().greaterThan(literal(1.0))))
            .ofDoublePredicate(x -> calls.incrementAndGet() > 0 && x > 1);
    try (Lab lab = new Lab(data, counted)) {
      Lab.Answer answer = lab.run("SELECT counted(NULLIF(x, 0)) FROM line WHERE id < 3");
      assertThat(answer.column()).containsExactly(null, false, true);
      assertThat(answer.outcomes()).containsExactly(EXACT);
      assertThat(calls).hasValue(0);
    }
  }

  @Test
  void argumentsAreFoldedAndRewrittenBeforeAHookSeesThemOnce() {
    List<String> seen = new CopyOnWriteArrayList<>();
    ScalarFunction spy =
        ScalarFunction.named("spy")
            .args(SqlType.DOUBLE, SqlType.DOUBLE)
            .returns(SqlType.BOOLEAN)
            .implies(
                args -> {
                  seen.add(args.toString());
                  return Optional.empty();
                })
            .ofDoublesPredicate(_ -> true);
    where("spy(test_twice(x), example_add_one(2 * 3))", spy, TestFunctions.TWICE);
    assertThat(seen).containsExactly("[(x + x), 7.0]");
  }

  @Test
  void aRuleRecognisesAndCallsFunctionsOfEveryKind() {
    ScalarFunction small =
        test("small")
            .implies(
                (args, context) ->
                    Stream.of("abs", "example_add_one", "shifted")
                        .flatMap(name -> context.argumentsOf(args.getFirst(), name).stream())
                        .findFirst()
                        .flatMap(inner -> context.call("shifted", inner.getFirst()))
                        .flatMap(shifted -> context.call("example_add_one", shifted))
                        .flatMap(sum -> context.call("floor", sum))
                        .flatMap(whole -> Implication.necessary(whole.lessThan(literal(9.0)))))
            .ofDoublePredicate(x -> x < 4);
    SqlBodiedFunction shifted =
        new SqlBodiedFunction(
            "shifted",
            List.of(new SqlBodiedFunction.Argument("v", "DOUBLE")),
            "DOUBLE",
            "v + 2",
            "");
    try (Lab lab = new Lab(data, List.of(shifted), small)) {
      for (String argument : List.of("abs(x)", "example_add_one(x)", "shifted(x)")) {
        assertThat(lab.checked("SELECT id FROM line WHERE small(" + argument + ")").rowGroupsRead())
            .as(argument)
            .isEqualTo(1);
      }
      assertThat(lab.checked("SELECT id FROM line WHERE small(x + 3)").outcomes())
          .containsOnly(NONE);
    }
  }

  @Test
  void rulesThatReferToEachOtherEnd() {
    BiFunction<String, String, ScalarFunction> exact =
        (name, other) ->
            test(name)
                .implies(
                    (args, context) ->
                        context.call(other, args.getFirst()).flatMap(Implication::exact))
                .ofDoublePredicate(x -> x > 90);
    BiFunction<String, String, ScalarFunction> necessary =
        (name, other) ->
            test(name)
                .implies(
                    (args, context) ->
                        context
                            .call(other, args.getFirst().add(literal(0.0)))
                            .flatMap(Implication::necessary))
                .ofDoublePredicate(x -> x > 90);
    for (BiFunction<String, String, ScalarFunction> rule : List.of(exact, necessary)) {
      assertThat(where("ping(x)", rule.apply("ping", "pong"), rule.apply("pong", "ping")).rows())
          .hasSize(9);
    }
  }

  @Test
  void nestedExactRulesDoNotGrowWithoutEnd() {
    Lab.Answer answer =
        where("test_twice(".repeat(30) + "x" + ")".repeat(30) + " < 1", TestFunctions.TWICE);
    assertThat(answer.column()).containsExactly(0L);
  }

  @Test
  void aRuleNeverAddsAnError() {
    Function<List<Expr>, Expr> overflowing =
        args -> args.getFirst().multiply(literal(Long.MAX_VALUE)).greaterThan(literal(0L));
    ScalarFunction.Builder positive =
        ScalarFunction.named("positive").args(SqlType.BIGINT).returns(SqlType.BOOLEAN);
    for (Function<Expr, Optional<Implication>> kind :
        List.<Function<Expr, Optional<Implication>>>of(
            Implication::exact, Implication::necessary)) {
      Lab.Answer answer =
          where(
              "positive(id)",
              positive.implies(overflowing.andThen(kind)).ofLongPredicate(x -> x > 0));
      assertThat(answer.rows()).hasSize(99);
      assertThat(answer.outcomes()).containsExactly(NECESSARY);
    }
  }

  @Test
  void aVolatileArgumentIsEvaluatedOncePerRowAndDerivesNothing() {
    AtomicInteger calls = new AtomicInteger();
    ScalarFunction ticking =
        real("ticking")
            .volatility(Volatility.VOLATILE)
            .ofDouble(x -> x + 0 * calls.incrementAndGet());
    try (Lab lab = new Lab(data, ticking)) {
      for (String filter :
          List.of(
              "example_in_box(ticking(x), 0, 1, 0, 2, 0)",
              "example_is_positive(ticking(x))",
              "example_add_one(ticking(x)) > 95")) {
        calls.set(0);
        Lab.Answer answer = lab.run("SELECT id FROM line WHERE " + filter);
        assertThat(calls).as(filter).hasValue(100);
        assertThat(answer.outcomes()).doesNotContain(NECESSARY, EXACT, RANGE);
      }
    }
  }

  @Test
  @SuppressWarnings("NullAway")
  void aMisbehavingHookGivesNoAnswerAndAReason() {
    List<Function<List<Expr>, Optional<Implication>>> rules =
        List.of(
            _ -> null,
            _ -> {
              throw new OutOfMemoryError("planted");
            },
            _ -> Implication.necessary(literal("text")),
            _ -> Implication.exact(literal(1.0)),
            _ -> Implication.necessary(Expr.column("stranger", SqlType.BOOLEAN)),
            args ->
                Implication.necessary(
                    args.getFirst().lessThan(literal(SqlType.DATE, LocalDate.EPOCH))),
            args -> Implication.necessary(args.getFirst().and(args.getFirst())),
            args -> Implication.necessary(new Expr.Call("missing", args)),
            _ -> Implication.necessary(new Expr.Call("random", List.of()).lessThan(literal(0.5))));
    List<ScalarFunction> functions =
        new ArrayList<>(rules.stream().map(rule -> above("odd", rule)).toList());
    functions.add(
        test("odd").propagate((_, _) -> Optional.of(List.of())).ofDoublePredicate(x -> x > 90));
    functions.add(
        test("odd").bounds(_ -> Optional.of(Interval.point(1.0))).ofDoublePredicate(x -> x > 90));
    for (ScalarFunction function : functions) {
      Lab.Answer answer = where("odd(x)", function);
      assertThat(answer.rows()).hasSize(9);
      assertThat(answer.hooks())
          .filteredOn(hook -> hook.outcome() == FAILED)
          .isNotEmpty()
          .allSatisfy(hook -> assertThat(hook.reason()).isNotBlank());
    }
  }

  @Test
  void aHookThatHangsIsNotCalledAgain() {
    AtomicInteger calls = new AtomicInteger();
    CompletableFuture<Optional<Interval>> never = new CompletableFuture<>();
    ScalarFunction stuck =
        real("stuck")
            .bounds(_ -> calls.incrementAndGet() > 0 ? never.join() : Optional.empty())
            .ofDouble(x -> x);
    try (Lab lab = new Lab(data, stuck)) {
      for (int attempt = 0; attempt < 2; attempt++) {
        Lab.Answer answer =
            lab.run("SELECT id FROM line WHERE stuck(x) > 90 AND example_hypot(x, 0) > 85");
        assertThat(answer.rows()).hasSize(9);
        assertThat(answer.rowGroupsRead()).isEqualTo(2);
        assertThat(answer.outcomes()).contains(FAILED, BOUNDS);
      }
      assertThat(calls).hasValue(1);
    } finally {
      never.complete(Optional.empty());
    }
  }

  @Test
  void withHooksOffNoHookIsCalled() {
    AtomicInteger calls = new AtomicInteger();
    ScalarFunction watched =
        real("watched")
            .implies(_ -> count(calls))
            .bounds(_ -> count(calls))
            .propagate((_, _) -> count(calls))
            .ofDouble(x -> x);
    try (Lab lab = new Lab(data, watched)) {
      String sql =
          "SELECT a.id FROM line a JOIN line b ON a.id = b.id WHERE watched(a.x) > 5 AND b.x < 9"
              + " ORDER BY watched(a.y) LIMIT 1";
      assertThat(lab.withoutHooks(sql).hooks()).isEmpty();
      assertThat(calls).hasValue(0);
      lab.run(sql);
      assertThat(calls).hasPositiveValue();
    }
  }

  private static <T> Optional<T> count(AtomicInteger calls) {
    calls.incrementAndGet();
    return Optional.empty();
  }
}
