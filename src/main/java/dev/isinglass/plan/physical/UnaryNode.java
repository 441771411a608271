package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// A node with one input, whose columns it keeps unless it says otherwise.
public sealed interface UnaryNode extends PlanNode
    permits Filter, Project, Aggregate, Sort, Limit, Window, Shortlist, Unnest, FallibleKey {
  PlanNode input();

  PlanNode withInput(PlanNode input);

  @Override
  default Schema schema() {
    return input().schema();
  }

  @Override
  default List<PlanNode> inputs() {
    return List.of(input());
  }

  @Override
  default PlanNode withInputs(List<PlanNode> inputs) {
    return withInput(inputs.getFirst());
  }
}
