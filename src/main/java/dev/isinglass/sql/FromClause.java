package dev.isinglass.sql;

import dev.isinglass.sql.algebra.LogicalValues;
import java.util.List;

/// A FROM clause, or a part of one.
record FromClause(BoundRows rows, Scope scope) {
  /// What a SELECT without FROM reads.
  static FromClause oneRow(Environment environment) {
    return new FromClause(
        new BoundRows(LogicalValues.oneRow(environment.workspace()), List.of()), Scope.EMPTY);
  }

  static FromClause of(String table, BoundQuery query) {
    return new FromClause(query.rows(), Scope.of(table, query.names(), query.rows().references()));
  }

  int width() {
    return rows.columns().size();
  }
}
