package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.expression.ColumnResolver;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/// Binds PIVOT as two groupings, so that a row costs the same however many columns there are.
///
/// ```sql
/// PIVOT t ON year IN (2000, 2010) USING avg(x) GROUP BY k
/// -- becomes
/// SELECT k, any_value(a) FILTER (WHERE year = 2000), any_value(a) FILTER (WHERE year = 2010)
/// FROM (SELECT k, year, avg(x) AS a FROM t GROUP BY k, year) GROUP BY k
/// ```
record PivotBinder(Block block, Pipeline source, FromSyntax.Pivot pivot) {
  private static final int MOST_COLUMNS = 5_000;

  /// A value for each key, and the name that these give their columns.
  private record Heading(List<Expr> values, String name) {}

  /// An expression and the name of its column.
  private record Named(Expr value, String name) {}

  FromClause bind() {
    List<Expr> keys = new ArrayList<>();
    List<Heading> headings = List.of(new Heading(List.of(), ""));
    for (FromSyntax.Axis axis : pivot.axes()) {
      List<Expr> own = block.bindAll(axis.key().fields());
      List<Heading> more = headings(axis, own);
      checkCount((long) headings.size() * more.size() * Math.max(1, pivot.aggregates().size()));
      String separator = keys.isEmpty() ? "" : "_";
      headings =
          headings.stream()
              .flatMap(first -> more.stream().map(last -> join(first, separator, last)))
              .toList();
      keys.addAll(own);
    }
    for (int i = 0; i < keys.size(); i++) {
      keys.set(i, Calls.cast(keys.get(i), comparedAs(keys.get(i), headings, i)));
    }
    List<Named> aggregates = aggregates();
    List<Named> groups = groups();
    if (groups.isEmpty() && headings.isEmpty()) {
      throw invalid(pivot, "This PIVOT finds no values, and so has no columns");
    }

    List<Expr> groupKeys = groups.stream().map(Named::value).distinct().toList();
    List<Expr> finest = Exprs.concat(groupKeys, keys).stream().distinct().toList();
    source.group(GroupBy.of(finest));
    UnaryOperator<Expr> read = source::variable;
    Block cells = new Block(block.environment, Scope.EMPTY, block.clause());
    List<Expr> values = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Named group : groups) {
      values.add(read.apply(group.value));
      names.add(group.name);
    }
    for (Heading heading : headings) {
      Expr matches = matches(keys.stream().map(read).toList(), heading);
      for (Named aggregate : aggregates) {
        values.add(
            Exprs.replaceColumns(
                aggregate.value, measure -> cell(cells, measure, read.apply(measure), matches)));
        names.add(keys.isEmpty() ? aggregate.name : heading.name + aggregate.name);
      }
    }
    block.environment.expansion().countColumns(values.size());
    Pipeline second = new Pipeline(cells, source.node());
    second.group(GroupBy.of(groupKeys.stream().map(read).toList()));
    return FromClause.of(block.environment, "", second.select(values, Names.unique(names)));
  }

  /// One group's aggregate under one heading. A count of no rows is 0.
  private Expr cell(Block cells, Expr.Column measure, Expr value, Expr matches) {
    Slot slot =
        new Slot.Aggregated(GeneralAggregates.ANY_VALUE, List.of(value), false, matches, List.of());
    Expr cell = cells.column(slot, value.type());
    return block.slot(measure) instanceof Slot.Aggregated aggregated
            && aggregated.function() == GeneralAggregates.COUNT
        ? Calls.of(Builtin.COALESCE, cell, Exprs.number(0))
        : cell;
  }

  private static Expr matches(List<Expr> keys, Heading heading) {
    List<Expr> terms = new ArrayList<>();
    for (Expr key : keys) {
      Expr value = Calls.cast(heading.values.get(terms.size()), key.type());
      terms.add(Calls.of(Builtin.NOT_DISTINCT, key, value));
    }
    return Exprs.and(terms);
  }

  /// Rows are grouped in this type, so that no heading can match two groups.
  private DataType comparedAs(Expr key, List<Heading> headings, int position) {
    List<Expr> all = new ArrayList<>(List.of(key));
    headings.forEach(heading -> all.add(heading.values.get(position)));
    return Coercion.comparing(all)
        .orElseThrow(
            () -> invalid(pivot, "This PIVOT's values cannot be compared with a " + key.type()));
  }

  private List<Heading> headings(FromSyntax.Axis axis, List<Expr> keys) {
    Syntax key = axis.key();
    if (axis.values().isEmpty()) {
      if (keys.size() > 1) {
        throw invalid(key, "Several keys in parentheses need IN (…)");
      }
      // The probe's expressions are its own, since it is computed apart.
      Pipeline rows =
          new Pipeline(new Block(block.environment, block.scope, block.clause()), source.node());
      BoundQuery values = rows.select(List.of(rows.block.bind(key)), List.of("key")).distinct();
      Expr value = values.columns().getFirst();
      LogicalNode present =
          LogicalFilter.of(values.node(), List.of(Calls.of(Builtin.IS_NOT_NULL, value)));
      return probe(
          key, values.with(Ordered.sort(present, List.of(new Ordered(value, false, false)))));
    }
    Syntax only = axis.values().getFirst().value();
    if (axis.values().size() == 1 && only instanceof QuerySyntax query) {
      BoundQuery values = QueryBinder.bind(block.environment, query);
      if (values.columns().size() != 1 || keys.size() != 1) {
        throw invalid(only, "A query after IN needs one key, and one column");
      }
      return probe(only, values);
    }
    return axis.values().stream().map(term -> listed(term, keys.size())).toList();
  }

  /// The headings that the first column of these rows holds. They are read before the rest of the
  /// statement is planned.
  private List<Heading> probe(Syntax at, BoundQuery rows) {
    Environment environment = block.environment;
    if (environment.inRecursion()
        || !Properties.standsAlone(rows.node())
        || Properties.isVolatile(rows.node())) {
      throw invalid(
          at, "Over volatile rows, or those of an enclosing query, PIVOT needs IN (value, …)");
    }
    LogicalNode limited = new LogicalSort(rows.node(), List.of(), 0, MOST_COLUMNS + 1);
    LogicalNode plan = new LogicalTrim(limited, rows.columns().subList(0, 1));
    return environment
        .workspace()
        .probes()
        .values(environment.analysis().stores().around(plan))
        .stream()
        .map(value -> new Heading(List.of(value), text(value)))
        .toList();
  }

  private Heading listed(Syntax.Item term, int keys) {
    List<Expr.Literal> values = new ArrayList<>();
    for (Syntax field : term.value().fields()) {
      // A bare name is text here, as it is in DuckDB and SQL Server.
      values.add(
          field instanceof Syntax.Name name && name.isSimple()
              ? Exprs.text(name.text())
              : block.constant(field, "A value of PIVOT"));
    }
    if (values.size() != keys) {
      throw invalid(term.value(), "Expected a value for each of the %d keys".formatted(keys));
    }
    String name = values.stream().map(PivotBinder::text).collect(Collectors.joining("_"));
    return new Heading(List.copyOf(values), Objects.requireNonNullElse(term.alias(), name));
  }

  /// Each is named by what it adds to a heading.
  private List<Named> aggregates() {
    String separator = pivot.axes().isEmpty() ? "" : "_";
    if (pivot.aggregates().isEmpty()) {
      Expr count = block.column(Slot.Aggregated.ROWS, DataType.BIGINT);
      return List.of(new Named(count, separator.isEmpty() ? "count(*)" : ""));
    }
    List<Named> aggregates = new ArrayList<>();
    for (Syntax.Item term : pivot.aggregates()) {
      Expr value = block.within(Block.Clause.SELECT, () -> block.bind(term.value()));
      Predicate<Expr> isMeasure = part -> block.slot(part) instanceof Slot.Aggregated;
      if (!Exprs.contains(value, isMeasure)
          || Exprs.contains(
              value,
              part -> part.args().isEmpty() && Exprs.readsRow(part) && !isMeasure.test(part))) {
        throw invalid(term.value(), "PIVOT needs an aggregate here, and no column outside one");
      }
      boolean plain =
          term.alias() == null && pivot.aggregates().size() == 1 && !separator.isEmpty();
      aggregates.add(
          new Named(
              value,
              plain ? "" : separator + Objects.requireNonNullElse(term.alias(), term.text())));
    }
    return aggregates;
  }

  private List<Named> groups() {
    if (pivot.groups().isEmpty()) {
      return block.scope.star().stream()
          .filter(column -> !block.named.contains(column))
          .map(column -> new Named(column.value(), column.name()))
          .toList();
    }
    List<Named> groups = new ArrayList<>();
    for (Syntax.Item term : pivot.groups()) {
      if (term.value() instanceof Syntax.Constant) {
        throw invalid(term.value(), "PIVOT groups by columns, not by positions");
      }
      Expr value = block.bind(term.value());
      String name =
          term.value() instanceof Syntax.Name column
              ? ColumnResolver.spelling(block, column)
              : term.text();
      groups.add(new Named(value, Objects.requireNonNullElse(term.alias(), name)));
    }
    return groups;
  }

  private static Heading join(Heading first, String separator, Heading last) {
    return new Heading(Exprs.concat(first.values, last.values), first.name + separator + last.name);
  }

  private static String text(Expr.Literal literal) {
    Object value = literal.value();
    return value == null ? "NULL" : (String) Casts.convert(value, literal.type(), DataType.VARCHAR);
  }

  private static void checkCount(long columns) {
    if (columns > MOST_COLUMNS) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "This PIVOT would make more than " + MOST_COLUMNS + " columns");
    }
  }

  private IsinglassException invalid(Syntax at, String detail) {
    return block.environment.invalid(at, detail);
  }
}
