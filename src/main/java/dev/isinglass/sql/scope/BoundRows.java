package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/// A logical plan as the binder sees it: with columns that SQL knows by position.
///
/// @param columns the variable at each position; one may stand at several
public record BoundRows(LogicalNode node, List<Variable> columns) {
  public static BoundRows values(
      Workspace workspace, List<String> names, List<List<Expr.Literal>> rows) {
    List<Variable> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> workspace.newVariable(names.get(i), rows.getFirst().get(i).type()))
            .toList();
    return new BoundRows(new LogicalValues(workspace, columns, rows), columns);
  }

  public BoundRows with(LogicalNode other) {
    return new BoundRows(other, columns);
  }

  /// A reference to each position.
  public List<Expr> references() {
    return Exprs.columnsOf(columns.stream().map(Expr::type).toList());
  }

  /// These values and no others.
  ///
  /// @param values over [#references] alone
  public BoundRows project(List<Expr> values) {
    return gather(
        new PlanBuilder(node), values.stream().map(value -> Exprs.inline(value, columns)).toList());
  }

  /// As in SELECT DISTINCT.
  public BoundRows distinct() {
    return with(new LogicalAggregate(node, columns.stream().distinct().toList(), List.of()));
  }

  /// A second instance, for another place in the same query.
  ///
  /// @param outer what it reads in the place of an outer query's variables
  BoundRows duplicate(Map<Variable, Variable> outer) {
    Duplicate copy = new Duplicate(node, outer);
    return new BoundRows(copy.relation(), copy.of(columns));
  }

  /// Has `rows` compute values that the query gives no name.
  public static BoundRows gather(PlanBuilder rows, List<? extends Expr> values) {
    Function<Expr, String> name =
        value -> value instanceof Variable kept ? rows.workspace().field(kept).name() : "expr";
    return gather(rows, values, values.stream().map(name).toList());
  }

  /// Has `rows` compute named values.
  ///
  /// @param names one that repeats gets a number, so that the plan's text tells them apart
  public static BoundRows gather(
      PlanBuilder rows, List<? extends Expr> values, List<String> names) {
    Set<String> taken = new HashSet<>();
    List<Variable> columns = new ArrayList<>();
    for (Expr value : values) {
      String name = names.get(columns.size());
      columns.add(rows.column(value, Names.unique(name, columns.size(), taken)));
    }
    return new BoundRows(rows.build(), columns);
  }
}
