package dev.isinglass.sql;

import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/// A named query of a WITH clause. It is bound once, and its tree is shared by all its uses.
final class WithQuery {
  private final String name;
  private final @Nullable BoundQuery query;
  private final Analysis.Usage usage;
  private boolean used;

  /// @param query null while a query of WITH RECURSIVE is being bound
  WithQuery(String name, @Nullable BoundQuery query, Analysis.Usage usage) {
    this.name = name;
    this.query = query;
    this.usage = usage;
  }

  String name() {
    return name;
  }

  BoundQuery use(Environment environment, SqlNode at) {
    if (query == null) {
      throw environment.unsupported(at, "A recursive WITH query");
    }
    // Each use is evaluated anew, so two uses would see different rows.
    if (used && usage.volatileCalls() > 0) {
      throw environment.unsupported(at, "Using twice a WITH query that has a volatile function");
    }
    environment.analysis().count(usage);
    used = true;
    return query;
  }
}
