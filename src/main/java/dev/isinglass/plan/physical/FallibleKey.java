package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import java.util.List;

/// Appends a join's first key. It stands directly below the join, on both sides, where the key of
/// either can fail: that is an error only if the other side has a row to compare it with.
public record FallibleKey(PlanNode input, Expr value) implements UnaryNode {
  @Override
  public Schema schema() {
    return input.schema().concat(List.of(new Field("join_key", value.type())));
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new FallibleKey(input, value);
  }
}
