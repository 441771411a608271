package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.References;
import dev.isinglass.hooks.HookRewriter;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRuleCall;

/// Applies the plugins' implies and propagate hooks to a node's expressions.
///
/// ```sql
/// SELECT is_positive(lat) FROM obs WHERE add_one(lon) > 10
/// -- becomes
/// SELECT lat > 0 FROM obs WHERE IMPLIED(lon >= 8.999999999999998) AND add_one(lon) > 10
/// ```
///
/// It runs after constants are folded and filters have moved through aliases and unions. A derived
/// conjunct joins the filter or join condition that it came from, and is pushed down from there
/// under the same rules as any other, which is what keeps outer joins right.
final class ApplyHooks extends PlannerRule {
  private final HookRewriter rewriter;
  private final Deque<List<HookDecision>> decisions = new ArrayDeque<>();

  /// @param nodes picks, among those that call a plugin, the ones to rewrite
  ApplyHooks(HookRewriter rewriter, Predicate<LogicalNode> nodes) {
    super(node(LogicalNode.class, node -> nodes.test(node) && callsPlugin(node)));
    this.rewriter = rewriter;
  }

  static boolean callsPlugin(LogicalNode node) {
    return node.exprs().stream().anyMatch(expr -> Exprs.contains(expr, Exprs::isPluginCall));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalNode node = call.rel(0);
    LogicalNode rewritten =
        node.mapExprs(overOneRow(rewriter::condition), overOneRow(rewriter::value));
    decisions.push(rewriter.takeDecisions());
    replaceExprs(call, rewritten);
  }

  /// In the order of the query, which is the reverse of the one in which nodes are matched.
  Stream<HookDecision> decisions() {
    return decisions.stream().flatMap(List::stream);
  }

  /// Hooks know columns by position, so they see a row that has each variable at its number.
  private static UnaryOperator<Expr> overOneRow(UnaryOperator<Expr> rewrite) {
    return expr ->
        Exprs.replaceColumns(
            rewrite.apply(References.toColumns(expr, Variable::number)),
            column -> new Variable(column.index(), column.type()));
  }
}
