package dev.isinglass.sql.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/// Binds UNPIVOT.
///
/// ```sql
/// UNPIVOT t ON a, b
/// -- becomes
/// SELECT k, name, value FROM t, UNNEST(['a', 'b'], [a, b]) u(name, value) WHERE value IS NOT NULL
/// ```
record UnpivotBinder(Pipeline source, FromSyntax.Unpivot unpivot) {
  /// What one of the rows that a source row gives holds.
  private record Labelled(String label, List<Expr> values) {}

  FromClause bind() {
    Block block = source.block;
    Set<Scope.Entry> taken = new HashSet<>();
    List<Labelled> rows = new ArrayList<>();
    if (unpivot.columns().getFirst().value() instanceof Syntax.Star star) {
      block.bindAll(star.amendments().stream().<Syntax>map(Syntax.Amendment::column).toList());
      List<Scope.Entry> all =
          block.scope.star().stream().filter(it -> !block.named.contains(it)).toList();
      all.forEach(column -> rows.add(new Labelled(column.name(), List.of(column.value()))));
      taken.addAll(all);
    } else {
      unpivot.columns().forEach(item -> rows.add(labelled(item, taken)));
    }
    if (rows.isEmpty()) {
      throw invalid("EXCLUDE leaves no column");
    }
    List<Expr> lists = new ArrayList<>();
    lists.add(
        Calls.of(
            Builtin.MAKE_LIST, rows.stream().<Expr>map(row -> Exprs.text(row.label)).toList()));
    unpivot.values().forEach(name -> lists.add(valuesOf(rows, name, lists.size() - 1)));
    List<Variable> added = source.unnest(lists, false, false);

    if (!unpivot.keepsNulls()) {
      List<Expr> present =
          added.stream().skip(1).map(it -> Exprs.predicate(Builtin.IS_NOT_NULL, it)).toList();
      source.filter(Exprs.and(present));
    }
    List<Scope.Entry> kept = block.scope.star().stream().filter(it -> !taken.contains(it)).toList();
    List<String> names = new ArrayList<>(kept.stream().map(Scope.Entry::name).toList());
    names.add(unpivot.name());
    names.addAll(unpivot.values());
    List<Expr> columns = Exprs.concat(kept.stream().map(Scope.Entry::value).toList(), added);
    return FromClause.of(block.environment, "", source.select(columns, Names.unique(names)));
  }

  /// An expression is labelled by the one column that it reads.
  private Labelled labelled(Syntax.Item item, Set<Scope.Entry> taken) {
    Block block = source.block;
    List<Expr> values = new ArrayList<>();
    StringJoiner label = new StringJoiner("_");
    for (Syntax field : item.value().fields()) {
      block.named.clear();
      values.add(block.bind(field));
      if (block.named.size() != 1 && item.alias() == null) {
        throw block.environment.invalid(field, "UNPIVOT needs one column here, or else an alias");
      }
      block.named.forEach(column -> label.add(column.name()));
      taken.addAll(block.named);
    }
    return new Labelled(Objects.requireNonNullElse(item.alias(), label.toString()), values);
  }

  private Expr valuesOf(List<Labelled> rows, String name, int position) {
    List<Expr> values = new ArrayList<>();
    for (Labelled row : rows) {
      if (row.values.size() != unpivot.values().size()) {
        throw invalid(
            "UNPIVOT names %d values, but %s gives %d"
                .formatted(unpivot.values().size(), row.label, row.values.size()));
      }
      values.add(row.values.get(position));
    }
    if (Coercion.common(values).isEmpty()) {
      throw invalid(
          "UNPIVOT would mix the types %s in %s; cast the columns to one type"
              .formatted(values.stream().map(Expr::type).distinct().toList(), name));
    }
    return Calls.of(Builtin.MAKE_LIST, values);
  }

  private static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }
}
