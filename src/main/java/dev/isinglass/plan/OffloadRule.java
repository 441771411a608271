package dev.isinglass.plan;

import dev.isinglass.plan.physical.PlanNode;

/// Replaces operators by [PlanNode.Extension] nodes. It sees the finished physical plan, before any
/// dynamic filter is wired, and may ask [RowCount#of] about any node.
@FunctionalInterface
public interface OffloadRule {
  /// Leaves every plan as it is.
  OffloadRule NONE = plan -> plan;

  PlanNode apply(PlanNode plan);
}
