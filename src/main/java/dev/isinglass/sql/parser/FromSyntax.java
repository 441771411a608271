package dev.isinglass.sql.parser;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/// A parsed FROM clause, or a part of one.
public sealed interface FromSyntax extends Syntax {
  /// A table's name, a call, a query, or a join in parentheses, and the names that it is given.
  record Source(
      int at,
      Syntax node,
      boolean lateral,
      boolean ordinality,
      @Nullable String alias,
      List<Name> columns)
      implements FromSyntax {
    public String aliasOr(String name) {
      return alias == null ? name : alias;
    }
  }

  /// Two sources. Only after a comma can the right one be a join without parentheses.
  ///
  /// @param using null without USING, and empty for NATURAL
  record Join(
      int at,
      JoinRelType type,
      boolean asOf,
      FromSyntax left,
      FromSyntax right,
      @Nullable Syntax on,
      @Nullable List<Name> using)
      implements FromSyntax {
    public Join between(FromSyntax left, FromSyntax right) {
      return new Join(at, type, asOf, left, right, on, using);
    }
  }

  /// Without `groups`, it groups by all the columns that nothing else names.
  record Pivot(int at, FromSyntax source, List<Axis> axes, List<Item> aggregates, List<Item> groups)
      implements FromSyntax {}

  /// `key IN (values)`; without values, these are read from the source.
  record Axis(Syntax key, List<Item> values) {}

  /// The `columns` become rows. They may be one `*`, which may exclude some.
  record Unpivot(
      int at,
      FromSyntax source,
      List<Item> columns,
      String name,
      List<String> values,
      boolean keepsNulls)
      implements FromSyntax {}

  /// `BERNOULLI` and `SYSTEM` take a percentage, and `RESERVOIR` a number of rows.
  record Sample(int at, FromSyntax source, String method, Syntax size, @Nullable Syntax seed)
      implements FromSyntax {}

  record Summarize(int at, QuerySyntax query) implements FromSyntax {}
}
