package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Consequences;
import dev.isinglass.expr.logic.References;
import dev.isinglass.expr.logic.Simplification;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinRegion;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    List<Expr> conditions = FilterRule.tidy(withConstants(region.conditions(), region.leaves()));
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

  /// Writes the values of a join's constant one-row inputs, such as `WITH box AS (SELECT 2 AS
  /// west)`, into its conditions, where hooks and scans can use them.
  private static List<Expr> withConstants(List<Expr> conditions, List<LogicalNode> sides) {
    ConstantFolder folder = sides.getFirst().workspace().folder();
    Map<Variable, Expr> values = new HashMap<>();
    sides.forEach(side -> collect(side, values, folder));
    if (values.isEmpty()) {
      return conditions;
    }
    Expr inlined = References.substitute(Exprs.and(conditions), values);
    return Exprs.conjuncts(Simplification.condition(folder.fold(inlined)));
  }

  /// False unless the node is one row that reads no table.
  private static boolean collect(
      LogicalNode node, Map<Variable, Expr> values, ConstantFolder folder) {
    return switch (node) {
      case LogicalValues constant when constant.rows().size() == 1 -> {
        for (int i = 0; i < constant.outputs().size(); i++) {
          values.put(constant.outputs().get(i), constant.rows().getFirst().get(i));
        }
        yield true;
      }

      case LogicalProject project -> {
        if (!collect(project.input(), values, folder)) {
          yield false;
        }
        for (Assignment assignment : project.assignments()) {
          if (folder.fold(References.substitute(assignment.value(), values))
              instanceof Expr.Literal literal) {
            values.put(assignment.column(), literal);
          }
        }
        yield true;
      }
      default -> false;
    };
  }
}
