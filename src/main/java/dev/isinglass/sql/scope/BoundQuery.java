package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.parser.Syntax;
import java.util.List;
import java.util.stream.IntStream;

/// A query's rows and the names of its columns.
///
/// @param outputs for each column, a reference to it; or its value, if that is a literal, which
///     may yet take the type of the other branches of a UNION
public record BoundQuery(BoundRows rows, List<String> names, List<Expr> outputs) {
  public BoundQuery(BoundRows rows, List<String> names) {
    this(rows, names, rows.references());
  }

  public BoundQuery with(BoundRows other) {
    return new BoundQuery(other, names, outputs);
  }

  /// The same rows in other types.
  public BoundRows castTo(List<DataType> types) {
    List<Expr> columns = rows.references();
    return rows.project(
        IntStream.range(0, types.size())
            .mapToObj(i -> Coercion.cast(columns.get(i), types.get(i)))
            .toList());
  }

  /// With the first columns renamed, as in `AS t (a, b)`.
  public BoundQuery renamed(Environment environment, List<Syntax.Name> aliases) {
    return new BoundQuery(rows, Names.rename(environment, names, aliases), outputs);
  }
}
