package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import java.util.List;

/// Constant rows; there may be none.
public final class LogicalValues extends LogicalLeaf {
  private final List<List<Expr.Literal>> rows;

  public LogicalValues(Workspace workspace, List<Variable> outputs, List<List<Expr.Literal>> rows) {
    super(workspace, outputs);
    this.rows = rows;
  }

  /// One row without columns.
  public static LogicalValues oneRow(Workspace workspace) {
    return new LogicalValues(workspace, List.of(), List.of(List.of()));
  }

  public List<List<Expr.Literal>> rows() {
    return rows;
  }
}
