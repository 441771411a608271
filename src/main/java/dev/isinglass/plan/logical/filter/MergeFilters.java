package dev.isinglass.plan.logical.filter;

import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalFilter;
import org.apache.calcite.plan.RelOptRuleCall;

/// Makes one filter of two, with the inner one's conditions first.
///
/// ```sql
/// SELECT * FROM (SELECT * FROM t WHERE d <> 0) WHERE n / d > 1
/// -- becomes
/// SELECT * FROM t WHERE d <> 0 AND n / d > 1
/// ```
final class MergeFilters extends PlannerRule {
  MergeFilters() {
    super(over(LogicalFilter.class, node(LogicalFilter.class)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    call.transformTo(LogicalFilter.of(call.rel(1), call.<LogicalFilter>rel(0).conditions()));
  }
}
