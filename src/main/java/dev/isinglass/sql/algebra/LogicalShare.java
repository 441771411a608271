package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// Gives the rows of its body, in which each [LogicalStoreScan] of the store reads its definition.
///
/// It stands only at the top of the query, of a definition, or of an input of a [LogicalRecurse].
public final class LogicalShare extends LogicalNode {
  private final LogicalStore store;

  public LogicalShare(LogicalStore store, RelNode definition, RelNode body) {
    super(List.of(definition, body), List.of());
    this.store = store;
  }

  public LogicalStore store() {
    return store;
  }

  public LogicalNode definition() {
    return input();
  }

  public LogicalNode body() {
    return of(getInput(1));
  }

  @Override
  public List<Variable> outputs() {
    return body().outputs();
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalShare(store, inputs.get(0), inputs.get(1));
  }
}
