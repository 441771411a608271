package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Gives the listed columns alone, in this order. At the root these are the query's result.
public final class LogicalTrim extends LogicalNode {
  private final List<Variable> outputs;

  public LogicalTrim(RelNode input, List<Variable> outputs) {
    super(List.of(input), List.of());
    this.outputs = outputs;
  }

  @Override
  public List<Variable> outputs() {
    return outputs;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalTrim(inputs.getFirst(), outputs);
  }
}
