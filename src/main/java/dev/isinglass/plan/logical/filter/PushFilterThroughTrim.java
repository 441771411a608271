package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.LogicalTrim;
import java.util.List;

/// Filters rows before columns are dropped from them.
///
/// ```sql
/// SELECT * FROM (SELECT a FROM t) WHERE a > 3
/// -- becomes
/// SELECT a FROM t WHERE a > 3
/// ```
final class PushFilterThroughTrim extends FilterRule<LogicalTrim> {
  PushFilterThroughTrim() {
    super(LogicalTrim.class);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalTrim trim) {
    return new Stage.Split(conditions, List.of());
  }
}
