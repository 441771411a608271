package dev.isinglass.sql;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.algebra.Rexes;
import java.util.Arrays;
import org.apache.calcite.rel.logical.LogicalProject;

/// Analyzes statements over [FakeTables].
final class Analyses {
  private Analyses() {}

  static Statement.Query query(Functions functions, String sql, Object... parameters) {
    return (Statement.Query)
        Analyzer.analyze(
            sql, Arrays.asList(parameters), new FakeTables(), functions, SqlLimits.DEFAULT);
  }

  static Statement.Query query(String sql, Object... parameters) {
    return query(Functions.empty(), sql, parameters);
  }

  /// One expression over `obs`, or over what is computed before it.
  static Expr expression(Functions functions, String expression, Object... parameters) {
    LogicalProject project =
        (LogicalProject) query(functions, "SELECT " + expression + " FROM obs", parameters).rel();
    return Rexes.toExpr(project.getProjects().getFirst());
  }

  static IsinglassException failure(String sql, Object... parameters) {
    return catchThrowableOfType(IsinglassException.class, () -> query(sql, parameters));
  }
}
