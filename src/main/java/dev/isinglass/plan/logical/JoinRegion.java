package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Where;
import java.util.ArrayList;
import java.util.List;

/// Adjacent inner joins as one product of `leaves`, filtered by `conditions` in the order in which
/// the joins would apply them.
public record JoinRegion(List<Relation> leaves, List<Expr> conditions) {
  public static boolean isInnerJoin(Relation relation) {
    return relation instanceof Pair pair && pair.kind() == JoinKind.INNER;
  }

  public static JoinRegion of(Pair root) {
    JoinRegion region = new JoinRegion(new ArrayList<>(), new ArrayList<>());
    region.addAll(root);
    return region;
  }

  private void addAll(Relation node) {
    for (Relation input : node.inputs()) {
      // A volatile condition must see the very rows that it was written for.
      if (isPart(input) && input.exprs().stream().noneMatch(Exprs::isVolatile)) {
        addAll(input);
      } else {
        leaves.add(input);
      }
    }
    conditions.addAll(node.exprs());
  }

  private static boolean isPart(Relation node) {
    return isInnerJoin(node) || (node instanceof Where where && isInnerJoin(where.input()));
  }
}
