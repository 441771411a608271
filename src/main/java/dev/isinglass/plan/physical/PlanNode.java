package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// A node of the physical plan: an immutable tree in which no node stands twice.
///
/// Scans keep file order, and filters, projections, limits, unions and the left side of a join that
/// does not spill keep the order they are given. Columns are computed lazily, so one that is merely
/// passed along and never read costs nothing, except where rows are stored: in a sort, and on a
/// join's right side.
public sealed interface PlanNode
    permits LeafNode, UnaryNode, Join, Union, Share, Recurse, PlanNode.Extension {
  Schema schema();

  List<PlanNode> inputs();

  PlanNode withInputs(List<PlanNode> inputs);

  /// A node that a later rule put in the place of another, and that brings its own operator.
  non-sealed interface Extension extends PlanNode {
    /// The node whose answer this one gives, over the same inputs.
    PlanNode replaced();

    /// Marks the node in the plan's text, as in `on cpu`.
    String label();
  }
}
