package dev.isinglass.plan.physical;

import java.util.List;

/// A node without inputs.
public sealed interface LeafNode extends PlanNode permits Scan, ValuesNode, StoreScan {
  @Override
  default List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  default PlanNode withInputs(List<PlanNode> inputs) {
    return this;
  }
}
