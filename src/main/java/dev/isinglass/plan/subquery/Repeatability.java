package dev.isinglass.plan.subquery;

import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.plan.rewrite.Trimming;
import java.util.BitSet;
import java.util.List;

/// Whether two runs of a relation give the same values, so that a copy can stand for it.
///
/// A float sum may differ in its last digits, and a join or a grouping gives its rows in any order,
/// so that a LIMIT or a window above may break its ties differently.
public final class Repeatability {
  private Repeatability() {}

  /// Only the values of `columns` matter.
  public static boolean holds(Relation relation, BitSet columns) {
    return !Relations.contains(Trimming.trim(relation, columns), Repeatability::mayVary);
  }

  private static boolean mayVary(Relation node) {
    return switch (node) {
      case Order order -> order.limits() && tiesMatter(order.input(), List.of(), order.keys());
      case Over over -> over.calls().stream().anyMatch(analytic -> mayVary(analytic.call(), over));
      case Group group -> group.measures().stream().anyMatch(measure -> mayVary(measure.call()));
      default -> node.exprs().stream().anyMatch(Exprs::isVolatile);
    };
  }

  private static boolean mayVary(WindowCall call, Over over) {
    if (call instanceof WindowCall.Aggregated aggregated && mayVary(aggregated.call())) {
      return true;
    }
    boolean sameForPeers =
        switch (call) {
          case WindowCall.Aggregated aggregated ->
              aggregated.frame().unit() != WindowCall.Unit.ROWS;
          case WindowCall.Positional positional ->
              switch (positional.function()) {
                case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
                default -> false;
              };
        };
    return !sameForPeers && tiesMatter(over.input(), over.partition(), over.order());
  }

  private static boolean mayVary(AggregateCall call) {
    return !call.function().isRepeatable(call.result().type());
  }

  /// Whether rows that tie can differ, and can arrive in more than one order.
  private static boolean tiesMatter(Relation input, List<Integer> partition, List<SortKey> order) {
    List<Integer> keys = Relations.concat(partition, order.stream().map(SortKey::column).toList());
    return !keys.containsAll(Relations.indexes(input.outputs()))
        && !isUnique(input, keys)
        && !hasFixedOrder(input);
  }

  /// A correlated relation is yet to become a join.
  private static boolean hasFixedOrder(Relation relation) {
    return Properties.freeColumns(relation).isEmpty()
        && !Relations.contains(relation, node -> node instanceof Group || node instanceof Pair);
  }

  private static boolean isUnique(Relation relation, List<Integer> keys) {
    return switch (relation) {
      case Group group -> keys.containsAll(Relations.indexes(group.keys()));
      case Keep _, Where _, Compute _, Over _, Order _ ->
          isUnique(relation.inputs().getFirst(), keys);
      default -> false;
    };
  }
}
