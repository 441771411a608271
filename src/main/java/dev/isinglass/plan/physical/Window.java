package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Appends one column for each call. The input arrives sorted by `partition`, then by `order`.
public record Window(
    PlanNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls)
    implements UnaryNode {
  @Override
  public Schema schema() {
    return input.schema().concat(calls.stream().map(WindowCall::result).toList());
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Window(input, partition, order, calls);
  }
}
