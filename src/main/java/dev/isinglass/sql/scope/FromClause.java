package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// A FROM clause, or a part of one.
public record FromClause(LogicalNode node, Scope scope) {
  /// What a SELECT without FROM reads.
  public static FromClause oneRow(Environment environment) {
    return new FromClause(LogicalValues.oneRow(environment.workspace()), Scope.EMPTY);
  }

  /// Each column gets a variable of its own, since a grouping set may blank one of two equal ones.
  public static FromClause of(String table, BoundQuery query) {
    Set<Variable> seen = new HashSet<>();
    List<Assignment> copies = new ArrayList<>();
    List<Variable> columns = new ArrayList<>(query.columns());
    for (int i = 0; i < columns.size(); i++) {
      if (!seen.add(columns.get(i))) {
        copies.add(
            new Assignment(query.node().workspace().newVariable(columns.get(i)), columns.get(i)));
        columns.set(i, copies.getLast().column());
      }
    }
    // A sort stays on top, where a LIMIT or an ARRAY of these rows looks for it.
    LogicalNode node =
        query.node() instanceof LogicalSort sort
            ? sort.mapInputs(input -> LogicalProject.of(input, copies))
            : LogicalProject.of(query.node(), copies);
    return new FromClause(node, Scope.of(table, query.names(), columns));
  }
}
