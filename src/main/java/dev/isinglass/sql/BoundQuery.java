package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/// A query's tree and its columns.
///
/// @param outputs for each column, a reference to it; or its value, if that is a literal, which
///     may yet take the type of the other branches of a UNION
record BoundQuery(RelNode rel, List<String> names, List<Expr> outputs) {
  BoundQuery(RelNode rel, List<String> names) {
    this(rel, names, Rels.columns(rel));
  }

  /// The same rows in other types.
  RelNode castTo(List<DataType> types) {
    List<Expr> columns = Rels.columns(rel);
    if (columns.stream().map(Expr::type).toList().equals(types)) {
      return rel;
    }
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      converted.add(Coercion.cast(columns.get(i), types.get(i)));
    }
    return Rels.project(rel, converted);
  }

  /// With the first columns renamed, as in `AS t (a, b)`.
  BoundQuery renamed(Environment environment, List<SqlNode> aliases) {
    return new BoundQuery(rel, Names.rename(environment, names, aliases), outputs);
  }
}
