package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/// Keeps the rows for which all conditions are true. Each is evaluated only for the rows that
/// passed the earlier ones.
public final class LogicalFilter extends LogicalNode {
  private final List<Expr> conditions;

  private LogicalFilter(RelNode input, List<Expr> conditions) {
    super(List.of(input), List.of());
    this.conditions = conditions;
  }

  /// The input's rows that meet the conditions, with no filter that is empty or stands on another.
  public static LogicalNode of(LogicalNode input, List<Expr> conditions) {
    if (conditions.isEmpty()) {
      return input;
    }
    return input instanceof LogicalFilter earlier
        ? new LogicalFilter(earlier.input(), Exprs.concat(earlier.conditions, conditions))
        : new LogicalFilter(input, List.copyOf(conditions));
  }

  public List<Expr> conditions() {
    return conditions;
  }

  @Override
  public List<Expr> exprs() {
    return conditions;
  }

  @Override
  public LogicalNode mapExprs(UnaryOperator<Expr> conditions, UnaryOperator<Expr> values) {
    List<Expr> terms = Exprs.conjuncts(conditions.apply(Exprs.and(exprs())));
    return terms.isEmpty() ? input() : new LogicalFilter(input(), terms);
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalFilter(inputs.getFirst(), conditions);
  }
}
