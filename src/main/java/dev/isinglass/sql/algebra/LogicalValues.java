package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Constant rows; there may be none.
public final class LogicalValues extends LogicalNode {
  private final List<Variable> outputs;
  private final List<List<Expr.Literal>> rows;

  public LogicalValues(Workspace workspace, List<Variable> outputs, List<List<Expr.Literal>> rows) {
    super(workspace);
    this.outputs = outputs;
    this.rows = rows;
  }

  /// One row without columns.
  public static LogicalValues oneRow(Workspace workspace) {
    return new LogicalValues(workspace, List.of(), List.of(List.of()));
  }

  public List<List<Expr.Literal>> rows() {
    return rows;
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
