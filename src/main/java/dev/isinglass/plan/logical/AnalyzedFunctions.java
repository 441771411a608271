package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.UserFunctions;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.query.UserCalls;
import java.util.List;
import java.util.Optional;

/// Lets hooks use the SQL analyzer, which their own package lies below.
record AnalyzedFunctions(UserCalls calls) implements UserFunctions {
  @Override
  public Optional<Body> body(SqlBodiedFunction function) {
    return calls.body(function).map(body -> new Body(body.parameters(), body.value()));
  }

  @Override
  public Expr call(List<InstalledFunction> overloads, List<Expr> args) {
    return UserCalls.call(overloads, args);
  }
}
