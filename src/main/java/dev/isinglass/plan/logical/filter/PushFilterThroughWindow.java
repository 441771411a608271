package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.LogicalWindow;
import java.util.List;

/// Drops whole partitions before a window sees them.
///
/// ```sql
/// SELECT rank() OVER (PARTITION BY k ORDER BY x) FROM t QUALIFY k > 3
/// -- becomes
/// SELECT rank() OVER (PARTITION BY k ORDER BY x) FROM t WHERE k > 3
/// ```
final class PushFilterThroughWindow extends FilterRule<LogicalWindow> {

  PushFilterThroughWindow(Stage stage) {
    super(LogicalWindow.class, stage);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalWindow window) {
    return stage.splitByKeys(conditions, window.partition());
  }
}
