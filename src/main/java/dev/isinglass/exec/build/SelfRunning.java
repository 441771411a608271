package dev.isinglass.exec.build;

import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import java.util.List;
import java.util.function.Function;

/// A [PlanNode.Extension] that brings its own operator.
public interface SelfRunning {
  /// Makes the operator for this node.
  ///
  /// @param inputs the operators of the node's inputs
  /// @param engine makes the engine's own operator for the replaced node, over any inputs
  Operator operator(
      List<Operator> inputs, Function<List<Operator>, Operator> engine, QueryContext context);
}
