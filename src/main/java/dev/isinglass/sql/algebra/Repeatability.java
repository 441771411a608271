package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import java.util.BitSet;
import java.util.List;

/// Whether two runs of a relation give the same values, so that a copy can stand for it.
///
/// A float sum may differ in its last digits, and a join or a grouping gives its rows in any order,
/// so that a LIMIT or a window above may break its ties differently.
public final class Repeatability {
  private Repeatability() {}

  /// Only the values of `columns` matter.
  public static boolean holds(LogicalNode relation, BitSet columns) {
    return !Trimming.trim(relation, columns).contains(Repeatability::mayVary);
  }

  private static boolean mayVary(LogicalNode node) {
    return switch (node) {
      case LogicalSort sort -> sort.limits() && tiesMatter(sort.input(), List.of(), sort.keys());
      case LogicalWindow window ->
          window.calls().stream().anyMatch(analytic -> mayVary(analytic, window));
      case LogicalAggregate aggregate ->
          aggregate.measures().stream()
              .anyMatch(measure -> !measure.function().isRepeatable(measure.column().type()));
      default -> node.isVolatile();
    };
  }

  private static boolean mayVary(Analytic call, LogicalWindow window) {
    if (call.function() instanceof Analytic.Aggregated aggregated
        && !aggregated.function().isRepeatable(call.column().type())) {
      return true;
    }
    boolean sameForPeers =
        switch (call.function()) {
          case Analytic.Aggregated _ -> call.frame().unit() != WindowFrame.Unit.ROWS;
          case Analytic.Positional positional -> positional.function().isSameForPeers();
        };
    return !sameForPeers && tiesMatter(window.input(), window.partition(), window.order());
  }

  /// Whether rows that tie can differ, and can arrive in more than one order.
  private static boolean tiesMatter(
      LogicalNode input, List<Variable> partition, List<OrderKey> order) {
    List<Variable> keys = Exprs.concat(partition, OrderKey.columns(order));
    return !keys.containsAll(input.outputs()) && !isUnique(input, keys) && !hasFixedOrder(input);
  }

  /// A correlated relation is yet to become a join.
  private static boolean hasFixedOrder(LogicalNode relation) {
    return Properties.freeColumns(relation).isEmpty()
        && !relation.contains(
            node -> node instanceof LogicalAggregate || node instanceof LogicalJoin);
  }

  private static boolean isUnique(LogicalNode relation, List<Variable> keys) {
    return switch (relation) {
      case LogicalAggregate aggregate -> keys.containsAll(aggregate.keys());
      case LogicalTrim _, LogicalFilter _, LogicalProject _, LogicalWindow _, LogicalSort _ ->
          isUnique(relation.input(), keys);
      default -> false;
    };
  }
}
