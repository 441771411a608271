package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.function.PluginCalls;
import dev.isinglass.sql.function.SqlBodies;
import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.CompiledBodies.Compiled;
import dev.isinglass.storage.Tables;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Types calls of the users' functions that come from no SQL text, by the rules of those that do.
public final class UserCalls {
  /// A SQL-bodied function, typed.
  ///
  /// @param value the result, over one [Expr.Column] for each parameter
  public record Body(List<DataType> parameters, Expr value) {}

  private final Supplier<Analysis> analysis;

  public UserCalls(Tables tables, Functions functions, SqlLimits limits) {
    this.analysis =
        () ->
            new Analysis(tables, functions, limits, List.of(), new Workspace(), new SyntaxBinder());
  }

  /// Empty if the body reads a volatile value twice, which one expression cannot say.
  public Optional<Body> body(SqlBodiedFunction function) {
    Compiled compiled = new SqlBodies(analysis.get()).compile(function);
    return compiled.shared().isEmpty()
        ? Optional.of(new Body(compiled.parameters(), compiled.body()))
        : Optional.empty();
  }

  /// The call of the overload that fits best.
  ///
  /// @throws IsinglassException `VALIDATION`, if no overload takes such arguments
  public static Expr call(List<InstalledFunction> overloads, List<Expr> args) {
    return PluginCalls.resolve(overloads, args);
  }
}
