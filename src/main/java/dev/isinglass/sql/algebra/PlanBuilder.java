package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A relation that grows a node at a time, for whatever needs new columns.
public final class PlanBuilder {
  private final Workspace workspace;
  private final Map<Expr, Variable> computed = new HashMap<>();
  private final List<Assignment> pending = new ArrayList<>();
  private final BitSet pendingColumns = new BitSet();
  private @Nullable BitSet outputs;
  private LogicalNode relation;

  public PlanBuilder(LogicalNode start) {
    this.relation = start;
    this.workspace = start.workspace();
  }

  public Workspace workspace() {
    return workspace;
  }

  public LogicalNode build() {
    relation = LogicalProject.of(relation, pending);
    pending.clear();
    pendingColumns.clear();
    outputs = null;
    return relation;
  }

  /// Puts a node on top. It must keep all the columns that this builder has handed out.
  public void add(UnaryOperator<LogicalNode> node) {
    relation = node.apply(build());
  }

  /// A column that holds the value: the value itself, if it is one of the relation's columns.
  public Variable column(Expr value, String name) {
    // An outer query's column is copied, since an outer join above must be able to make it NULL.
    if (value instanceof Variable column && gives(column)) {
      return column;
    }
    Variable known = Exprs.isVolatile(value) ? null : computed.get(value);
    if (known != null) {
      return known;
    }
    if (References.touches(value, pendingColumns)) {
      build();
    }
    Variable column = workspace.newVariable(name, value.type());
    pending.add(new Assignment(column, value));
    pendingColumns.set(column.number());
    computed.put(value, column);
    return column;
  }

  /// A column for each value. Those that it computes have no name of their own.
  public List<Variable> columns(List<? extends Expr> values) {
    return columns(
        values,
        values.stream()
            .map(it -> it instanceof Variable kept ? workspace.field(kept).name() : "expr")
            .toList());
  }

  /// A name that repeats gets a number, so that the plan's text tells the columns apart.
  public List<Variable> columns(List<? extends Expr> values, List<String> names) {
    Set<String> taken = new HashSet<>();
    List<Variable> columns = new ArrayList<>();
    for (Expr value : values) {
      String name = names.get(columns.size());
      columns.add(column(value, taken.add(name) ? name : name + "_" + columns.size()));
    }
    return columns;
  }

  /// Numbers the rows of each partition from 1.
  public Variable rowNumber(List<Variable> partition, List<OrderKey> order) {
    Variable number = workspace.newVariable("row_number", DataType.BIGINT);
    Analytic call =
        new Analytic(number, Analytic.Positional.ROW_NUMBER, List.of(), WindowFrame.DEFAULT);
    add(input -> new LogicalWindow(input, partition, order, List.of(call)));
    return number;
  }

  private boolean gives(Variable column) {
    if (outputs == null) {
      outputs = relation.gives();
    }
    return outputs.get(column.number()) || pendingColumns.get(column.number());
  }
}
