package dev.isinglass.sql.parser;

import dev.isinglass.plan.physical.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A parsed query.
public sealed interface QuerySyntax extends Syntax {
  /// One SELECT, up to its ORDER BY.
  ///
  /// @param groupBy its operator is `ALL`, `DISTINCT`, or empty
  record Select(
      int at,
      boolean distinct,
      List<Syntax> distinctOn,
      List<Item> items,
      @Nullable FromSyntax from,
      @Nullable Syntax where,
      @Nullable Operation groupBy,
      @Nullable Syntax having,
      List<NamedWindow> windows,
      @Nullable Syntax qualify)
      implements QuerySyntax {
    /// `SELECT * FROM from`
    static Select of(FromSyntax from) {
      return new Select(
          from.at(), false, List.of(), star(from.at()), from, null, null, null, List.of(), null);
    }

    public static List<Item> star(int at) {
      return List.of(new Item(new Star(at), null, "*"));
    }
  }

  record NamedWindow(String name, Window window) {}

  record Values(int at, List<Operation> rows) implements QuerySyntax {}

  record With(int at, boolean recursive, List<WithItem> items, QuerySyntax body)
      implements QuerySyntax {}

  /// A query that WITH names.
  ///
  /// @param reused whether the text after it names it more than once
  record WithItem(Name name, List<Name> columns, QuerySyntax query, boolean reused) {}

  /// A `UNION`, `INTERSECT` or `EXCEPT`.
  record SetOperation(
      int at, String operator, boolean all, boolean byName, QuerySyntax left, QuerySyntax right)
      implements QuerySyntax {}

  /// ORDER BY, OFFSET, and LIMIT or FETCH.
  record Sorted(
      int at,
      QuerySyntax query,
      List<Key> keys,
      @Nullable Syntax offset,
      @Nullable Syntax fetch,
      boolean withTies)
      implements QuerySyntax {}
}
