package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinRegion;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import org.apache.calcite.plan.RelOptRuleCall;

/// Makes a filter part of the inner join below it.
///
/// ```sql
/// FROM a, b WHERE a.k = b.k
/// -- becomes
/// FROM a JOIN b ON a.k = b.k
/// ```
final class MergeFilterIntoJoin extends PlannerRule {
  MergeFilterIntoJoin() {
    super(over(LogicalFilter.class, node(LogicalJoin.class, JoinRegion::isInnerJoin)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalFilter filter = call.rel(0);
    LogicalJoin join = call.rel(1);
    call.transformTo(
        join.with(join.left(), join.right(), Exprs.concat(join.conditions(), filter.conditions())));
  }
}
