package dev.isinglass.plan.logical;

import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Simplification;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRuleCall;

/// Folds constants, and brings conditions into the form in which most can be pushed down.
///
/// ```sql
/// WHERE NOT (a OR 1 = 2) AND ((k = j AND b) OR (k = j AND c))
/// -- becomes
/// WHERE NOT a AND k = j AND (b OR c)
/// ```
public final class FoldConstants extends PlannerRule {
  public FoldConstants() {
    super(node(LogicalNode.class, node -> !node.exprs().isEmpty()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalNode node = call.rel(0);
    ConstantFolder folder = node.workspace().folder();
    UnaryOperator<Expr> fold =
        expr ->
            expr instanceof Expr.Call
                ? Exprs.rewrite(folder.fold(expr), Coercion::unwrapCast)
                : expr;
    LogicalNode folded =
        node.mapExprs(condition -> Simplification.condition(fold.apply(condition)), fold);
    replaceExprs(call, folded);
  }
}
