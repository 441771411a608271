package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;

/// Rows that a [LogicalShare] or a [LogicalRecurse] above holds: `outputs[i]` is their column
/// `sources[i]`.
public final class LogicalStoreScan extends LogicalLeaf {
  private final LogicalStore store;
  private final List<Variable> sources;

  public LogicalStoreScan(
      Workspace workspace, LogicalStore store, List<Variable> sources, List<Variable> outputs) {
    super(workspace, outputs);
    this.store = store;
    this.sources = sources;
  }

  public LogicalStore store() {
    return store;
  }

  public List<Variable> sources() {
    return sources;
  }
}
