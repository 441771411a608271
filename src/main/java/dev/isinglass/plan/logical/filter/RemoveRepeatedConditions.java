package dev.isinglass.plan.logical.filter;

import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalFilter;
import org.apache.calcite.plan.RelOptRuleCall;

/// Tidies a filter that no other rule could move.
///
/// ```sql
/// WHERE a > 1 AND b AND a > 1
/// -- becomes
/// WHERE a > 1 AND b
/// ```
final class RemoveRepeatedConditions extends PlannerRule {
  RemoveRepeatedConditions() {
    super(node(LogicalFilter.class));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalFilter filter = settle(call.<LogicalFilter>rel(0));
    if (FilterRule.tidy(filter.conditions()).size() < filter.conditions().size()) {
      call.transformTo(FilterRule.staying(filter.input(), filter.conditions()));
    }
  }
}
