package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.LogicalSort;
import java.util.List;

/// Filters rows before they are sorted, unless the sort has a LIMIT or an OFFSET.
///
/// ```sql
/// SELECT * FROM (SELECT * FROM t ORDER BY a) WHERE b > 3
/// -- becomes
/// SELECT * FROM t WHERE b > 3 ORDER BY a
/// ```
final class PushFilterThroughSort extends FilterRule<LogicalSort> {

  PushFilterThroughSort(Stage stage) {
    super(LogicalSort.class, stage);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalSort sort) {
    return stage.split(conditions, _ -> !sort.limits(), Stage.Passage.ONE_TO_ONE);
  }
}
