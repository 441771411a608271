package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Gives the keys, as the variables that they are, and the measures. Without keys it gives one row.
public final class LogicalAggregate extends LogicalNode {
  private final List<Variable> keys;
  private final List<Measure> measures;

  public LogicalAggregate(RelNode input, List<Variable> keys, List<Measure> measures) {
    super(List.of(input), measures.stream().map(Measure::column).toList());
    this.keys = keys;
    this.measures = measures;
  }

  public List<Variable> keys() {
    return keys;
  }

  public List<Measure> measures() {
    return measures;
  }

  @Override
  public List<Variable> outputs() {
    return Exprs.concat(keys, defines());
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalAggregate(inputs.getFirst(), keys, measures);
  }
}
