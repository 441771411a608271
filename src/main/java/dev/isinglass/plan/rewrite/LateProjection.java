package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import java.util.ArrayList;
import java.util.List;

/// Computes what a top-k does not sort by for the winning rows alone.
///
/// ```sql
/// SELECT md5(body) FROM t ORDER BY time LIMIT 10
/// -- becomes
/// SELECT md5(body) FROM (SELECT body FROM t ORDER BY time LIMIT 10)
/// ```
public final class LateProjection {
  private LateProjection() {}

  public static Relation apply(Relation plan) {
    return Relations.rewrite(
        plan,
        node ->
            node instanceof Order order
                    && order.fetch() != Sort.ALL
                    && order.input() instanceof Compute compute
                ? defer(order, compute)
                : node);
  }

  private static Relation defer(Order order, Compute compute) {
    List<Integer> keys = order.keys().stream().map(SortKey::column).toList();
    List<Assignment> early = new ArrayList<>();
    List<Assignment> late = new ArrayList<>();
    for (Assignment assignment : compute.assignments()) {
      boolean stays =
          keys.contains(assignment.column().index()) || Exprs.isVolatile(assignment.value());
      (stays ? early : late).add(assignment);
    }
    return Relations.compute(order.mapInputs(_ -> Relations.compute(compute.input(), early)), late);
  }
}
