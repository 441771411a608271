package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/// Adjacent inner joins as one product of `leaves`, filtered by `conditions` in the order in which
/// the joins would apply them.
public record JoinRegion(List<LogicalNode> leaves, List<Expr> conditions) {
  public static boolean isInnerJoin(LogicalNode relation) {
    return relation instanceof LogicalJoin join && join.kind() == JoinKind.INNER;
  }

  public static JoinRegion of(LogicalJoin root) {
    JoinRegion region = new JoinRegion(new ArrayList<>(), new ArrayList<>());
    region.addAll(root);
    return region;
  }

  private void addAll(LogicalNode node) {
    for (LogicalNode input : node.inputs()) {
      // A volatile condition must see the very rows that it was written for.
      if (isPart(input) && !input.isVolatile()) {
        addAll(input);
      } else {
        leaves.add(input);
      }
    }
    conditions.addAll(node.exprs());
  }

  private static boolean isPart(LogicalNode node) {
    return isInnerJoin(node)
        || (node instanceof LogicalFilter filter && isInnerJoin(filter.input()));
  }
}
