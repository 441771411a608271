package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Gives the rows of `body`, in which each [StoreScan] of `store` reads those of `definition`.
/// These are computed when the first such scan starts, and not at all if none does.
public record Share(Store store, PlanNode definition, PlanNode body) implements PlanNode {
  @Override
  public Schema schema() {
    return body.schema();
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(definition, body);
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new Share(store, inputs.get(0), inputs.get(1));
  }
}
