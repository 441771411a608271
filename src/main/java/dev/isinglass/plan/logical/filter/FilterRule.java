package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.logic.Simplification;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// A rule that takes a filter past the one operator below it. What stays behind is settled, since
/// it has already sent down whatever follows from it.
abstract class FilterRule<N extends LogicalNode> extends PlannerRule {
  final Stage stage;
  private final Class<N> operator;

  FilterRule(Class<N> operator, Stage stage) {
    super(over(LogicalFilter.class, node(operator)));
    this.operator = operator;
    this.stage = stage;
  }

  abstract Stage.Split split(List<Expr> conditions, N node);

  @Override
  public final void onMatch(RelOptRuleCall call) {
    LogicalFilter filter = call.rel(0);
    N node = operator.cast(call.rel(1));
    Stage.Split split = split(filter.conditions(), node);
    if (!split.down().isEmpty() || !split.stay().equals(filter.conditions())) {
      call.transformTo(
          staying(node.mapInputs(input -> LogicalFilter.of(input, split.down())), split.stay()));
    }
  }

  /// The node below a filter that goes no further.
  static LogicalNode staying(LogicalNode node, List<Expr> conditions) {
    return conditions.isEmpty() ? node : settle(LogicalFilter.of(node, tidy(conditions)));
  }

  static List<Expr> tidy(List<Expr> conditions) {
    return conditions.contains(Expr.FALSE)
        ? List.of(Expr.FALSE)
        : Simplification.withoutRepeats(conditions);
  }
}
