package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.LogicalAggregate;
import java.util.List;

/// Drops whole groups before they are formed.
///
/// ```sql
/// SELECT k, sum(x) FROM t GROUP BY k HAVING k > 3 AND sum(x) > 0
/// -- becomes
/// SELECT k, sum(x) FROM t WHERE k > 3 GROUP BY k HAVING sum(x) > 0
/// ```
final class PushFilterThroughAggregate extends FilterRule<LogicalAggregate> {

  PushFilterThroughAggregate(Stage stage) {
    super(LogicalAggregate.class, stage);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalAggregate aggregate) {
    return stage.splitByKeys(conditions, aggregate.keys());
  }
}
