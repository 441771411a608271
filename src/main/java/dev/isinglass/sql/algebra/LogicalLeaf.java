package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// A node without inputs.
abstract sealed class LogicalLeaf extends LogicalNode
    permits LogicalScan, LogicalValues, LogicalStoreScan {
  LogicalLeaf(Workspace workspace, List<Variable> outputs) {
    super(workspace, outputs);
  }

  @Override
  public final List<Variable> outputs() {
    return defines();
  }

  @Override
  public final LogicalNode withInputs(List<? extends RelNode> inputs) {
    return this;
  }
}
