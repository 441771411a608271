package dev.isinglass.sql;

import dev.isinglass.sql.algebra.LogicalNode;
import java.util.List;

/// A statement whose names are resolved and whose types are checked.
public sealed interface Statement {
  /// A SELECT, VALUES or DESCRIBE.
  ///
  /// @param plan each sub-query in it is a join, whose right side may still read the left
  /// @param columnNames for the plan's outputs; they may repeat
  record Query(LogicalNode plan, List<String> columnNames) implements Statement {
    public Query {
      columnNames = List.copyOf(columnNames);
    }
  }

  /// Asks for the query's plan instead of its rows.
  ///
  /// @param analyze run the query too, and report what it did
  record Explain(Query query, boolean analyze) implements Statement {}
}
