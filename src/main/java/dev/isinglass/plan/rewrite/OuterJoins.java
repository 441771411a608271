package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relations;
import java.util.BitSet;
import java.util.List;

/// Makes an outer join inner where something above discards its NULL-extended rows.
///
/// ```sql
/// FROM a LEFT JOIN b ON a.k = b.k WHERE b.x > 0
/// -- becomes
/// FROM a JOIN b ON a.k = b.k WHERE b.x > 0
/// ```
final class OuterJoins {
  private OuterJoins() {}

  static Relation simplify(Relation plan) {
    return simplify(plan, new BitSet());
  }

  /// @param rejected the node's rows that have a NULL in any of these columns have no effect
  private static Relation simplify(Relation node, BitSet rejected) {
    BitSet below = (BitSet) rejected.clone();
    switch (node) {
      case Pair pair -> {
        return simplifyJoin(strengthen(pair, rejected), rejected);
      }
      case Where where -> below.or(rejectedBy(where.conditions()));
      case Compute compute ->
          compute.assignments().stream()
              .filter(assignment -> rejected.get(assignment.column().index()))
              .forEach(assignment -> below.or(Predicates.nullPropagated(assignment.value())));
      case Order order when !order.limits() -> {}
      case Keep _, Flatten _ -> {}
      default -> below.clear();
    }
    return node.mapInputs(input -> simplify(input, below));
  }

  private static Pair strengthen(Pair pair, BitSet rejected) {
    if (pair.kind() != JoinKind.LEFT && pair.kind() != JoinKind.FULL) {
      return pair;
    }
    boolean needsLeft =
        pair.kind() == JoinKind.LEFT || rejected.intersects(Relations.gives(pair.left()));
    if (!rejected.intersects(Relations.gives(pair.right()))) {
      return needsLeft
          ? new Pair(JoinKind.LEFT, pair.left(), pair.right(), pair.conditions())
          : pair;
    }
    return needsLeft
        ? new Pair(JoinKind.INNER, pair.left(), pair.right(), pair.conditions())
        : new Pair(JoinKind.LEFT, pair.right(), pair.left(), pair.conditions());
  }

  private static Pair simplifyJoin(Pair pair, BitSet rejected) {
    BitSet withConditions = rejectedBy(pair.conditions());
    withConditions.or(rejected);
    BitSet left =
        switch (pair.kind()) {
          case INNER, SEMI -> withConditions;
          case LEFT, ANTI, MARK, FULL -> rejected;
        };
    BitSet right = pair.kind() == JoinKind.FULL ? rejected : withConditions;
    return pair.with(simplify(pair.left(), left), simplify(pair.right(), right), pair.conditions());
  }

  private static BitSet rejectedBy(List<Expr> conditions) {
    return Predicates.nullRejected(Exprs.and(conditions));
  }
}
