package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// UNION ALL: `outputs[i]` takes `sources[b][i]` from input `b`.
public final class LogicalUnion extends LogicalNode {
  private final List<List<Variable>> sources;
  private final List<Variable> outputs;

  public LogicalUnion(
      List<? extends RelNode> inputs, List<List<Variable>> sources, List<Variable> outputs) {
    super(inputs);
    this.sources = sources;
    this.outputs = outputs;
  }

  public List<List<Variable>> sources() {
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
    return new LogicalUnion(inputs, sources, outputs);
  }
}
