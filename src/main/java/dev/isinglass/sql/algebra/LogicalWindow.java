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
    super(List.of(input));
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
  public List<Variable> outputs() {
    return Plans.concat(input().outputs(), defines());
  }

  @Override
  public List<Variable> defines() {
    return calls.stream().map(Analytic::column).toList();
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalWindow(inputs.getFirst(), partition, order, calls);
  }
}
