package dev.isinglass.plan.physical;

import dev.isinglass.expr.Expr;

/// Keeps the rows for which the predicate is true.
public record Filter(PlanNode input, Expr predicate) implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode input) {
    return new Filter(input, predicate);
  }
}
