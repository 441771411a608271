package dev.isinglass.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.catalog.ReservedNames;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.plugin.SqlBodiedFunction.Argument;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.sql.query.Analyzer;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.junit.jupiter.api.Test;

class UserFunctionsTest {
  private static final Functions OVERLOADS =
      Functions.ofFunctions(
          overload("pick", SqlType.DOUBLE).aliases("choose").ofRow(_ -> 0L),
          overload("pick", SqlType.BIGINT).ofRow(_ -> 0L),
          overload("pick", SqlType.TIMESTAMP).ofRow(_ -> 0L),
          overload("pick", SqlType.BIGINT).varargs().ofRow(_ -> 0L),
          overload("small", SqlType.SMALLINT).ofRow(_ -> 0L));

  @Test
  void theOverloadThatWidensLeastIsCalled() {
    assertThat(argumentTypes("PICK(value)")).containsExactly(DataType.BIGINT);
    assertThat(argumentTypes("pick(psal)")).containsExactly(DataType.DOUBLE);
    assertThat(argumentTypes("pick(1.5)")).containsExactly(DataType.DOUBLE);
    assertThat(argumentTypes("pick(date)")).containsExactly(DataType.TIMESTAMP);
    assertThat(argumentTypes("pick(1, value, NULL)")).containsOnly(DataType.BIGINT).hasSize(3);
    assertThat(argumentTypes("choose(id)")).containsExactly(DataType.DOUBLE);
    assertThat(argumentTypes("small(3)")).containsExactly(DataType.SMALLINT);
    assertThat(Analyses.expression(OVERLOADS, "pick(id)"))
        .isInstanceOfSatisfying(
            Expr.Call.class,
            call -> assertThat(PluginFunction.of(call).function().isVarargs()).isFalse());
  }

  @Test
  void anArgumentIsNeverNarrowed() {
    assertThat(
            List.of("small(value)", "small(40000)", "small(1.5)", "pick(platform)", "pick(1, lon)"))
        .allSatisfy(
            call ->
                assertThatThrownBy(() -> argumentTypes(call)).hasMessageContaining("Cannot apply"));
  }

  @Test
  void aBodyIsInlinedAsATreeAndSeesOnlyItsArguments() {
    Functions functions =
        bodies(body("twice", "lon * 2 -- comment", "lon"), body("plus", "twice(x) + x", "x"));

    assertThat(Analyses.expression(functions, "plus(psal + 1) * 3"))
        .isEqualTo(
            Analyses.expression(functions, "((psal + 1)::double * 2 + (psal + 1)::double) * 3"));
    assertThatThrownBy(() -> Analyses.expression(bodies(body("leak", "x + lon", "x")), "leak(1)"))
        .hasMessageContaining("Unknown column lon");
  }

  @Test
  void aVolatileValueIsComputedOnceForEachCall() {
    Functions functions =
        bodies(body("square", "x * x", "x"), body("noise", "square(random()) + x", "x"));

    assertThat(randomCalls(functions, "square(square(random()))")).isEqualTo(1);
    assertThat(randomCalls(functions, "square(random()) - square(random())")).isEqualTo(2);
    assertThat(randomCalls(functions, "noise(1) - noise(random())")).isEqualTo(3);
  }

  @Test
  void aBodyThatCannotWorkIsRefused() {
    Map.of(
            "g(x)", "cannot call itself",
            "x > 1", "gives BOOLEAN",
            "1) + (2", "Unexpected )",
            "x FROM obs", "Syntax error",
            "(SELECT 1)", "sub-query",
            "sum(x)", "cannot be used",
            "?", "by name")
        .forEach(
            (text, detail) -> {
              SqlBodiedFunction function = body("f", text, "x");
              assertThatThrownBy(
                      () -> Analyzer.checkBody(function, bodies(function, body("g", "f(x)", "x"))))
                  .isInstanceOf(IsinglassException.class)
                  .hasMessageContaining(detail);
            });
  }

  @Test
  void inliningCannotGrowWithoutBound() {
    assertThatThrownBy(
            () ->
                Analyses.expression(
                    bodies(body("square", "x * x", "x")),
                    "square(".repeat(60) + "lon" + ")".repeat(60)))
        .hasMessageContaining("too large");
  }

  @Test
  void builtInNamesAreTaken() {
    assertThat(List.of("ABS", "median", "lag", "now", "cast", "read_csv", "select", "trim"))
        .allMatch(ReservedNames::contains);
    assertThat(ReservedNames.contains("distance")).isFalse();
  }

  private static long randomCalls(Functions functions, String expression) {
    String plan =
        RelOptUtil.toString(
            Analyses.query(functions, "SELECT " + expression + " AS x FROM obs").plan());
    return plan.split("random\\(", -1).length - 1L;
  }

  private static List<DataType> argumentTypes(String call) {
    return Analyses.expression(OVERLOADS, call).args().stream().map(Expr::type).toList();
  }

  private static ScalarFunction.Builder overload(String name, SqlType argument) {
    return ScalarFunction.named(name).args(argument).returns(SqlType.BIGINT);
  }

  private static SqlBodiedFunction body(String name, String text, String argument) {
    return new SqlBodiedFunction(
        name, List.of(new Argument(argument, "double precision")), "DOUBLE", text, "");
  }

  private static Functions bodies(SqlBodiedFunction... functions) {
    return Functions.of(List.of(), List.of(functions));
  }
}
