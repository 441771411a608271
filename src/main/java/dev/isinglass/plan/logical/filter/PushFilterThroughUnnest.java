package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.LogicalUnnest;
import java.util.List;

/// Filters rows before their lists are expanded.
///
/// ```sql
/// SELECT * FROM t, unnest(tags) AS u (tag) WHERE id > 3 AND tag = 'a'
/// -- becomes
/// SELECT * FROM (SELECT * FROM t WHERE id > 3), unnest(tags) AS u (tag) WHERE tag = 'a'
/// ```
final class PushFilterThroughUnnest extends FilterRule<LogicalUnnest> {

  PushFilterThroughUnnest(Stage stage) {
    super(LogicalUnnest.class, stage);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalUnnest unnest) {
    return stage.splitFor(unnest.input(), conditions, Stage.Passage.DROPS_SOME);
  }
}
