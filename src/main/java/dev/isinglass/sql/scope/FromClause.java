package dev.isinglass.sql.scope;

import dev.isinglass.sql.algebra.LogicalValues;
import java.util.List;

/// A FROM clause, or a part of one.
public record FromClause(BoundRows rows, Scope scope) {
  /// What a SELECT without FROM reads.
  public static FromClause oneRow(Environment environment) {
    return new FromClause(
        new BoundRows(LogicalValues.oneRow(environment.workspace()), List.of()), Scope.EMPTY);
  }

  public static FromClause of(String table, BoundQuery query) {
    return new FromClause(query.rows(), Scope.of(table, query.names(), query.rows().references()));
  }

  public int width() {
    return rows.columns().size();
  }
}
