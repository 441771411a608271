package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Reads, in their order, the rows that a [Share] or a [Recurse] above holds.
public record StoreScan(Store store, Schema schema, RowCount rows) implements PlanNode {
  @Override
  public List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return this;
  }
}
