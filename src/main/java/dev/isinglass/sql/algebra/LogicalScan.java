package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.storage.Table;
import java.util.List;

/// Reads a table: `outputs[i]` is the column at `positions[i]` of its schema.
public final class LogicalScan extends LogicalLeaf {
  private final Table table;
  private final List<Integer> positions;

  public LogicalScan(
      Workspace workspace, Table table, List<Integer> positions, List<Variable> outputs) {
    super(workspace, outputs);
    this.table = table;
    this.positions = positions;
  }

  public Table table() {
    return table;
  }

  public List<Integer> positions() {
    return positions;
  }
}
