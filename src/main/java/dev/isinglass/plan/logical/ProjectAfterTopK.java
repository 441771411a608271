package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// Computes what a top-k does not sort by for the winning rows alone.
///
/// ```sql
/// SELECT md5(body) FROM t ORDER BY time LIMIT 10
/// -- becomes
/// SELECT md5(body) FROM (SELECT body FROM t ORDER BY time LIMIT 10)
/// ```
public final class ProjectAfterTopK extends PlannerRule {
  public ProjectAfterTopK() {
    super(
        operand ->
            operand
                .operand(LogicalSort.class)
                .predicate(sort -> sort.fetch() != LogicalSort.ALL)
                .oneInput(node(LogicalProject.class)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalSort sort = call.rel(0);
    LogicalProject project = call.rel(1);
    List<Variable> keys = OrderKey.columns(sort.keys());
    List<Assignment> early = new ArrayList<>();
    List<Assignment> late = new ArrayList<>();
    for (Assignment assignment : project.assignments()) {
      boolean stays = keys.contains(assignment.column()) || Exprs.isVolatile(assignment.value());
      (stays ? early : late).add(assignment);
    }
    if (!late.isEmpty()) {
      call.transformTo(
          new LogicalProject(
              settle(sort.mapInputs(_ -> LogicalProject.of(project.input(), early))), late));
    }
  }
}
