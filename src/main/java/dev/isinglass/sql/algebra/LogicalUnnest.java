package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Repeats each row once for each element of its list or map columns, which advance side by side.
public final class LogicalUnnest extends LogicalNode {
  private final List<Variable> columns;
  private final boolean ordinality;
  private final boolean outer;

  /// Expands the lists or maps in `columns`.
  ///
  /// @param outer keep a row without elements, once, with NULLs
  /// @param produced one column for each list and two for each map, then perhaps the position
  public LogicalUnnest(
      RelNode input,
      List<Variable> columns,
      boolean ordinality,
      boolean outer,
      List<Variable> produced) {
    super(List.of(input), produced);
    this.columns = columns;
    this.ordinality = ordinality;
    this.outer = outer;
  }

  public List<Variable> columns() {
    return columns;
  }

  public boolean ordinality() {
    return ordinality;
  }

  public boolean outer() {
    return outer;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalUnnest(inputs.getFirst(), columns, ordinality, outer, defines());
  }
}
