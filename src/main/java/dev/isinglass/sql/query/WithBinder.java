package dev.isinglass.sql.query;

import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.QuerySyntax.WithItem;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Expansion;
import dev.isinglass.sql.scope.ReusedRows;
import dev.isinglass.sql.scope.WithQuery;
import java.util.HashSet;
import java.util.Set;

/// Binds the queries of a WITH clause.
final class WithBinder {
  private WithBinder() {}

  /// What the body of the clause can see.
  static Environment declare(Environment outside, QuerySyntax.With with) {
    Environment environment = outside;
    Set<String> declared = new HashSet<>();
    for (WithItem item : with.items()) {
      String name = item.name().text();
      if (!declared.add(name)) {
        throw outside.invalid(item.name(), "Two WITH queries are named " + name);
      }
      if (with.recursive()) {
        // Under RECURSIVE a name hides a table even from the queries that come before its own.
        environment =
            environment.with(
                WithQuery.refused(
                    name,
                    at -> outside.unsupported(at, "Reading a WITH query before it is declared")));
      }
    }
    for (WithItem item : with.items()) {
      environment = environment.with(bind(environment, item, with.recursive()));
    }
    return environment;
  }

  private static WithQuery bind(Environment environment, WithItem item, boolean recursive) {
    Expansion expansion = environment.expansion();
    Expansion.Usage before = expansion.usage();
    Environment inside =
        environment.sharingIn(environment.analysis().stores(), environment.inRecursion());
    BoundQuery query =
        (recursive ? RecursionBinder.bind(inside, item) : QueryBinder.bind(inside, item.query()))
            .renamed(environment, item.columns());
    Expansion.Usage usage = expansion.takeBack(before);
    ReusedRows rows = new ReusedRows(item.name().text(), query, item.reused());
    return new WithQuery(
        item.name().text(),
        (at, _) -> {
          expansion.count(usage);
          return rows.use(at);
        });
  }
}
