package dev.isinglass.sql.scope;

import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalValues;

/// A FROM clause, or a part of one.
public record FromClause(LogicalNode node, Scope scope) {
  /// What a SELECT without FROM reads.
  public static FromClause oneRow(Environment environment) {
    return new FromClause(LogicalValues.oneRow(environment.workspace()), Scope.EMPTY);
  }

  public static FromClause of(Environment environment, String table, BoundQuery query) {
    BoundQuery rows = environment.inGroupingSets() ? query.apart() : query;
    return new FromClause(rows.node(), Scope.of(table, rows.names(), rows.columns()));
  }
}
