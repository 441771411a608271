package dev.isinglass.sql;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;

/// A FROM clause, or a part of one.
record Source(RelNode rel, Scope scope) {
  /// What a SELECT without FROM reads.
  static Source oneRow(Environment environment) {
    return new Source(LogicalValues.createOneRow(environment.analysis().cluster()), Scope.EMPTY);
  }

  static Source of(String table, BoundQuery query) {
    return new Source(query.rel(), Scope.of(table, query.names(), Rels.columns(query.rel())));
  }

  int width() {
    return rel.getRowType().getFieldCount();
  }
}
