package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// UNION ALL: `outputs[i]` takes `sources[b][i]` from input `b`.
public final class LogicalUnion extends LogicalNode {
  private final List<List<Variable>> sources;

  public LogicalUnion(
      List<? extends RelNode> inputs, List<List<Variable>> sources, List<Variable> outputs) {
    super(inputs, outputs);
    this.sources = sources;
  }

  public List<List<Variable>> sources() {
    return sources;
  }

  @Override
  public List<Variable> outputs() {
    return defines();
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalUnion(inputs, sources, defines());
  }
}
