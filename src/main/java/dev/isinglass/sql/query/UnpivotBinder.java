package dev.isinglass.sql.query;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.parser.TableOperator;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.BoundRows;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/// Binds UNPIVOT.
///
/// ```sql
/// UNPIVOT t ON a, b
/// -- becomes
/// SELECT k, name, value FROM t, UNNEST(['a', 'b'], [a, b]) u(name, value) WHERE value IS NOT NULL
/// ```
record UnpivotBinder(Block block, FromClause source, SqlCall call) {
  /// What one of the rows that a source row gives holds.
  private record Labelled(String label, List<Expr> values) {}

  BoundQuery bind(TableOperator.Unpivot unpivot) {
    List<Labelled> rows = unpivot.columns().stream().map(this::labelled).toList();
    Map<Boolean, List<Scope.Entry>> named =
        block.scope.star().stream().collect(Collectors.partitioningBy(block.named::contains));
    List<Scope.Entry> kept = Objects.requireNonNull(named.get(unpivot.allBut()));
    if (unpivot.allBut()) {
      rows =
          Objects.requireNonNull(named.get(false)).stream()
              .map(column -> new Labelled(column.name(), List.of(column.value())))
              .toList();
    }
    if (rows.isEmpty()) {
      throw block.environment.invalid(call, "EXCLUDE leaves no column");
    }

    List<Expr> lists = new ArrayList<>();
    lists.add(list(rows.stream().<Expr>map(row -> Exprs.text(row.label)).toList()));
    for (String value : unpivot.values()) {
      lists.add(list(valuesOf(rows, value, lists.size() - 1, unpivot.values().size())));
    }
    Pipeline pipeline = new Pipeline(block, source.rows());
    List<Variable> added = pipeline.unnest(lists, false, false);
    BoundRows result = pipeline.rows();
    List<Expr> all = result.references();
    List<Expr> columns =
        Exprs.concat(
            kept.stream().map(Scope.Entry::value).toList(),
            all.subList(all.size() - added.size(), all.size()));
    if (!unpivot.keepsNulls()) {
      List<Expr> present =
          added.stream().skip(1).map(it -> Exprs.predicate(Builtin.IS_NOT_NULL, it)).toList();
      result = result.with(LogicalFilter.of(result.node(), present));
    }
    List<String> names = new ArrayList<>(kept.stream().map(Scope.Entry::name).toList());
    names.add(unpivot.name());
    names.addAll(unpivot.values());
    return new BoundQuery(result.project(columns), Names.unique(names));
  }

  /// An expression is labelled by the one column that it reads.
  private Labelled labelled(TableOperator.Term term) {
    Set<Scope.Entry> earlier = new HashSet<>(block.named);
    List<Expr> values = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    for (SqlNode field : TableOperators.fields(call.operand(term.operand()))) {
      block.named.clear();
      values.add(block.bind(field));
      if (block.named.size() != 1 && term.alias() == null) {
        throw block.environment.invalid(field, "UNPIVOT needs one column here, or else an alias");
      }
      block.named.forEach(column -> labels.add(column.name()));
      earlier.addAll(block.named);
    }
    block.named.addAll(earlier);
    return new Labelled(Objects.requireNonNullElse(term.alias(), String.join("_", labels)), values);
  }

  private List<Expr> valuesOf(List<Labelled> rows, String name, int position, int width) {
    List<Expr> values = new ArrayList<>();
    for (Labelled row : rows) {
      if (row.values.size() != width) {
        throw block.environment.invalid(
            call,
            "UNPIVOT names %d values, but %s gives %d"
                .formatted(width, row.label, row.values.size()));
      }
      values.add(row.values.get(position));
    }
    if (Coercion.common(values).isEmpty()) {
      throw block.environment.invalid(
          call,
          "UNPIVOT would mix the types %s in %s; cast the columns to one type"
              .formatted(values.stream().map(Expr::type).distinct().toList(), name));
    }
    return values;
  }

  private static Expr list(List<Expr> items) {
    return Calls.of(Builtin.MAKE_LIST, items);
  }
}
