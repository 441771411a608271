package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/// Appends computed columns; [LogicalTrim] drops columns.
public final class LogicalProject extends LogicalNode {
  /// A new column and its value, which reads none of the columns that the same node assigns.
  public record Assignment(Variable column, Expr value) {}

  private final List<Assignment> assignments;

  public LogicalProject(RelNode input, List<Assignment> assignments) {
    super(List.of(input), assignments.stream().map(Assignment::column).toList());
    this.assignments = List.copyOf(assignments);
  }

  /// The input itself, if there is nothing to compute.
  public static LogicalNode of(LogicalNode input, List<Assignment> assignments) {
    return assignments.isEmpty() ? input : new LogicalProject(input, assignments);
  }

  public List<Assignment> assignments() {
    return assignments;
  }

  /// The value of each new column.
  public Map<Variable, Expr> values() {
    return assignments.stream().collect(Collectors.toMap(Assignment::column, Assignment::value));
  }

  @Override
  public List<Expr> exprs() {
    return assignments.stream().map(Assignment::value).toList();
  }

  @Override
  public LogicalNode mapExprs(UnaryOperator<Expr> conditions, UnaryOperator<Expr> values) {
    return new LogicalProject(
        input(),
        assignments.stream()
            .map(old -> new Assignment(old.column, values.apply(old.value)))
            .toList());
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalProject(inputs.getFirst(), assignments);
  }
}
