package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Appends window functions that share their partitioning and order.
public final class LogicalWindow extends LogicalNode {
  private final List<Variable> partition;
  private final List<OrderKey> order;
  private final List<Analytic> calls;

  public LogicalWindow(
      RelNode input, List<Variable> partition, List<OrderKey> order, List<Analytic> calls) {
    super(List.of(input), calls.stream().map(Analytic::column).toList());
    this.partition = partition;
    this.order = order;
    this.calls = calls;
  }

  public List<Variable> partition() {
    return partition;
  }

  public List<OrderKey> order() {
    return order;
  }

  public List<Analytic> calls() {
    return calls;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalWindow(inputs.getFirst(), partition, order, calls);
  }
}
