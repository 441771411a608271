package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinRegion;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// Gives each table of adjacent inner joins the conditions on it, and those that follow for it.
///
/// ```sql
/// FROM a JOIN b ON a.k = b.k AND a.k > 5
/// -- becomes
/// FROM (SELECT * FROM a WHERE k > 5) a JOIN (SELECT * FROM b WHERE k > 5) b ON a.k = b.k
/// ```
///
/// The top join keeps the remaining conditions, for the join order to spread out.
final class PushInnerJoinConditions extends PlannerRule {
  private final Stage stage;

  PushInnerJoinConditions(Stage stage) {
    super(node(LogicalJoin.class, JoinRegion::isInnerJoin));
    this.stage = stage;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalJoin top = settle(call.<LogicalJoin>rel(0));
    JoinRegion region = JoinRegion.of(top);
    List<Expr> conditions =
        FilterRule.tidy(
            ConstantSides.inline(region.conditions(), region.leaves(), top.workspace()));
    conditions =
        FilterRule.tidy(
            Exprs.concat(conditions, Consequences.acrossEqualities(conditions, conditions)));
    List<Expr> remaining = new ArrayList<>(conditions);
    List<LogicalNode> leaves = new ArrayList<>();
    for (LogicalNode leaf : region.leaves()) {
      Stage.Split split = stage.splitFor(leaf, conditions, Stage.Passage.DROPS_SOME);
      split.down().stream().filter(term -> !split.stay().contains(term)).forEach(remaining::remove);
      leaves.add(LogicalFilter.of(leaf, split.downTo(leaf)));
    }
    if (leaves.equals(top.inputs()) && remaining.equals(top.conditions())) {
      return;
    }
    LogicalNode left =
        leaves.subList(0, leaves.size() - 1).stream()
            .reduce((first, second) -> settle(top.with(first, second, List.of())))
            .orElseThrow();
    call.transformTo(settle(top.with(left, leaves.getLast(), List.copyOf(remaining))));
  }
}
