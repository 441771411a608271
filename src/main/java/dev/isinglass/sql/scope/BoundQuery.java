package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// A query's rows and the names of its columns.
///
/// @param columns one variable may stand at several places
/// @param outputs each column; or its value, if that is a literal, which may yet take the type of
///     the other branches of a UNION
public record BoundQuery(
    LogicalNode node, List<Variable> columns, List<String> names, List<Expr> outputs) {
  public BoundQuery(LogicalNode node, List<Variable> columns, List<String> names) {
    this(node, columns, names, List.copyOf(columns));
  }

  public static BoundQuery values(
      Workspace workspace, List<String> names, List<List<Expr.Literal>> rows) {
    List<Variable> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> workspace.newVariable(names.get(i), rows.getFirst().get(i).type()))
            .toList();
    return new BoundQuery(new LogicalValues(workspace, columns, rows), columns, names);
  }

  public BoundQuery with(LogicalNode other) {
    return new BoundQuery(other, columns, names, outputs);
  }

  /// The same rows in other variables.
  BoundQuery with(LogicalNode other, List<Variable> copies) {
    List<Expr> same =
        IntStream.range(0, copies.size())
            .mapToObj(i -> outputs.get(i) instanceof Expr.Literal ? outputs.get(i) : copies.get(i))
            .toList();
    return new BoundQuery(other, copies, names, same);
  }

  /// As in SELECT DISTINCT.
  public BoundQuery distinct() {
    return with(new LogicalAggregate(node, columns.stream().distinct().toList(), List.of()));
  }

  /// With a variable of its own for each column.
  BoundQuery apart() {
    Set<Variable> seen = new HashSet<>();
    List<Assignment> copies = new ArrayList<>();
    List<Variable> own = new ArrayList<>();
    for (Variable column : columns) {
      own.add(seen.add(column) ? column : node.workspace().newVariable(column));
      if (!own.getLast().equals(column)) {
        copies.add(new Assignment(own.getLast(), column));
      }
    }
    return with(LogicalProject.of(node, copies), own);
  }

  /// Other values in the place of the columns.
  public BoundQuery project(List<Expr> values) {
    PlanBuilder rows = new PlanBuilder(node);
    List<Variable> computed = rows.columns(values);
    return new BoundQuery(rows.build(), computed, names);
  }

  public BoundQuery castTo(List<DataType> types) {
    return project(
        IntStream.range(0, types.size())
            .mapToObj(i -> Coercion.cast(columns.get(i), types.get(i)))
            .toList());
  }

  /// With the first columns renamed, as in `AS t (a, b)`.
  public BoundQuery renamed(Environment environment, List<Syntax.Name> aliases) {
    return new BoundQuery(node, columns, Names.rename(environment, names, aliases), outputs);
  }

  /// A second instance, for another place in the same query.
  ///
  /// @param outer what it reads in the place of an outer query's variables
  BoundQuery duplicate(Map<Variable, Variable> outer) {
    Duplicate copy = new Duplicate(node, outer);
    return with(copy.relation(), copy.of(columns));
  }
}
