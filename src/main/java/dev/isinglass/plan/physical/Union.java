package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// UNION ALL of inputs with the same types.
public record Union(List<PlanNode> inputs) implements PlanNode {
  public Union {
    inputs = List.copyOf(inputs);
  }

  @Override
  public Schema schema() {
    return inputs.getFirst().schema();
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new Union(inputs);
  }
}
