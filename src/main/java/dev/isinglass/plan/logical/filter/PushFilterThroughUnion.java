package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalUnion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptRuleCall;

/// Gives each branch of a union its own copy of a filter.
///
/// ```sql
/// SELECT * FROM (SELECT a FROM t UNION ALL SELECT b FROM u) WHERE a > 3
/// -- becomes
/// SELECT a FROM t WHERE a > 3 UNION ALL SELECT b FROM u WHERE b > 3
/// ```
final class PushFilterThroughUnion extends PlannerRule {
  PushFilterThroughUnion() {
    super(over(LogicalFilter.class, node(LogicalUnion.class)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalFilter filter = call.rel(0);
    LogicalUnion union = call.rel(1);
    List<LogicalNode> branches = new ArrayList<>();
    for (LogicalNode branch : union.inputs()) {
      Map<Variable, Variable> sources =
          References.pairUp(union.outputs(), union.sources().get(branches.size()));
      branches.add(
          LogicalFilter.of(
              branch,
              filter.conditions().stream()
                  .map(term -> References.substitute(term, sources))
                  .toList()));
    }
    call.transformTo(union.withInputs(branches));
  }
}
