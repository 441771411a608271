package dev.isinglass.sql;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.query.Analyzer;
import java.util.Arrays;

/// Analyzes statements over [FakeTables].
final class Analyses {
  private Analyses() {}

  static Statement query(Functions functions, String sql, Object... parameters) {
    return Analyzer.analyze(
        sql,
        Arrays.asList(parameters),
        new FakeTables(),
        functions,
        SqlLimits.DEFAULT,
        new Workspace());
  }

  static Statement query(String sql, Object... parameters) {
    return query(Functions.empty(), sql, parameters);
  }

  /// One expression over `obs`, or over what is computed before it.
  static Expr expression(Functions functions, String expression, Object... parameters) {
    LogicalNode plan = query(functions, "SELECT " + expression + " FROM obs", parameters).plan();
    return ((LogicalProject) plan.input()).values().get(plan.outputs().getFirst());
  }

  static IsinglassException failure(String sql, Object... parameters) {
    return catchThrowableOfType(IsinglassException.class, () -> query(sql, parameters));
  }
}
