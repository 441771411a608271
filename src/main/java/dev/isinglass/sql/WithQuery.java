package dev.isinglass.sql;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.algebra.LogicalWithQuery;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/// A name that a WITH clause gives.
///
/// @param reader gives the rows for one use, or refuses it at the given node
record WithQuery(String name, Function<SqlNode, BoundQuery> reader) {
  /// A query that is bound once, and whose tree is shared by all its uses.
  ///
  /// @param usage what each use counts as
  static WithQuery of(String name, BoundQuery query, Analysis analysis, Analysis.Usage usage) {
    LogicalWithQuery node = new LogicalWithQuery(name, query.rel());
    return new WithQuery(
        name,
        _ -> {
          analysis.count(usage);
          return new BoundQuery(node.use(), query.names(), query.outputs());
        });
  }

  /// A name that cannot be used yet.
  static WithQuery refused(String name, Function<SqlNode, IsinglassException> refusal) {
    return new WithQuery(
        name,
        at -> {
          throw refusal.apply(at);
        });
  }
}
