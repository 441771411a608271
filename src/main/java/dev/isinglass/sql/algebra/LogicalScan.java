package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.storage.Table;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Reads a table: `outputs[i]` is the column at `positions[i]` of its schema.
public final class LogicalScan extends LogicalNode {
  private final Table table;
  private final List<Integer> positions;
  private final List<Variable> outputs;

  public LogicalScan(
      Workspace workspace, Table table, List<Integer> positions, List<Variable> outputs) {
    super(workspace);
    this.table = table;
    this.positions = positions;
    this.outputs = outputs;
  }

  public Table table() {
    return table;
  }

  public List<Integer> positions() {
    return positions;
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
