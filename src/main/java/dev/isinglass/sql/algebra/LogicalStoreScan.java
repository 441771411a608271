package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Rows that a [LogicalShare] or a [LogicalRecurse] above holds: `outputs[i]` is their column
/// `sources[i]`.
public final class LogicalStoreScan extends LogicalNode {
  private final LogicalStore store;
  private final List<Variable> sources;
  private final List<Variable> outputs;

  public LogicalStoreScan(
      Workspace workspace, LogicalStore store, List<Variable> sources, List<Variable> outputs) {
    super(workspace);
    this.store = store;
    this.sources = sources;
    this.outputs = outputs;
  }

  public LogicalStore store() {
    return store;
  }

  public List<Variable> sources() {
    return sources;
  }

  @Override
  public List<Variable> outputs() {
    return outputs;
  }

  @Override
  public List<Variable> defines() {
    return outputs;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return this;
  }
}
