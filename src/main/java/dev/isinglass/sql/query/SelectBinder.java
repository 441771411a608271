package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.parser.QuerySyntax.Select;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds one SELECT and stacks its nodes in the order in which SQL evaluates its clauses.
final class SelectBinder {
  private final Environment environment;
  private final Block block;
  private final Pipeline pipeline;
  private final SelectList list;
  private final List<Syntax.Key> orderBy;

  private SelectBinder(
      Environment environment,
      FromClause source,
      List<Syntax.Item> items,
      List<Syntax.Key> orderBy) {
    this.environment = environment;
    this.pipeline = new Pipeline(environment, source, Clause.SELECT);
    this.block = pipeline.block;
    this.list = new SelectList(block, items);
    this.orderBy = orderBy;
  }

  static BoundQuery select(Environment environment, Select select, List<Syntax.Key> orderBy) {
    boolean sets =
        select.groupBy() != null
            && select.groupBy().operands().stream().anyMatch(it -> it.is("SETS", "ROLLUP", "CUBE"));
    FromClause source =
        select.from() == null
            ? FromClause.oneRow(environment)
            : FromBinder.bind(environment.grouping(sets), select.from());
    return new SelectBinder(environment, source, select.items(), orderBy).bind(select);
  }

  /// ORDER BY on a query that is no plain SELECT.
  static BoundQuery order(Environment environment, BoundQuery query, List<Syntax.Key> orderBy) {
    Syntax first = orderBy.getFirst().value();
    SelectBinder binder =
        new SelectBinder(
            environment, FromClause.of(environment, "", query), Select.star(first.at()), orderBy);
    List<Ordered> order = binder.order();
    if (!binder.block.slots(Slot.Aggregated.class).isEmpty()) {
      throw environment.invalid(first, "This ORDER BY cannot hold an aggregate");
    }
    binder.pipeline.windows();
    binder.pipeline.elements();
    return binder.finish(order, false);
  }

  private BoundQuery bind(Select select) {
    block.windows = select.windows();
    block.aliases = list::aliased;
    pipeline.filter(block.within(Clause.WHERE, () -> block.bindCondition(select.where())));
    Syntax.Operation groupBy = select.groupBy();
    if (groupBy != null && groupBy.is("ALL")) {
      block.grouping = GroupBy.of(block.within(Clause.GROUP_BY, list::plainValues));
    } else if (groupBy != null) {
      block.grouping =
          block.within(Clause.GROUP_BY, () -> GroupBy.bind(environment, groupBy, list::groupKey));
    } else if (select.having() != null) {
      block.grouping = GroupBy.WHOLE;
    }
    List<Expr> values = list.values();
    block.aliases = Scope.of("", list.names(), values)::named;
    Expr having = block.within(Clause.HAVING, () -> block.bindCondition(select.having()));
    Expr qualify = block.within(Clause.QUALIFY, () -> block.bindCondition(select.qualify()));
    List<Ordered> order = order();
    List<Expr> distinctKeys = select.distinctOn().stream().map(list::sortKey).toList();

    group();
    for (int i = 0; i < values.size(); i++) {
      check(list.node(i), values.get(i));
    }
    check(select.having(), having);
    for (int i = 0; i < order.size(); i++) {
      check(key(i), order.get(i).value());
    }
    pipeline.filter(having);
    pipeline.windows();
    pipeline.filter(qualify);
    pipeline.elements();
    if (!distinctKeys.isEmpty()) {
      keepFirstRows(distinctKeys, order);
    }
    return finish(order, select.distinct());
  }

  private List<Ordered> order() {
    List<Ordered> order = new ArrayList<>();
    for (Syntax.Key item : orderBy) {
      if (item.value() instanceof Syntax.Star all && all.qualifier().isEmpty()) {
        list.values().forEach(value -> order.add(Ordered.of(item, _ -> value)));
      } else {
        order.add(Ordered.of(item, list::sortKey));
      }
    }
    return order;
  }

  /// `ALL` stands for several.
  private Syntax key(int position) {
    return orderBy.get(Math.min(position, orderBy.size() - 1)).value();
  }

  private void group() {
    boolean aggregates = !block.slots(Slot.Aggregated.class).isEmpty();
    if (block.grouping == null && aggregates && block.ungroupedReference != null) {
      Syntax.Name reference = block.ungroupedReference;
      throw environment.invalid(reference, GroupBy.ungrouped(reference.text()));
    }
    if (block.grouping != null || aggregates) {
      GroupBy grouping = Objects.requireNonNullElse(block.grouping, GroupBy.WHOLE);
      if (grouping.keys().isEmpty() && !aggregates) {
        // A node needs a column.
        block.column(Slot.Aggregated.ROWS, DataType.BIGINT);
      }
      pipeline.group(grouping);
    }
  }

  private void check(@Nullable Syntax node, Expr value) {
    if (node != null) {
      environment.at(node, () -> pipeline.check(value));
    }
  }

  /// DISTINCT ON: the first row, in the order of ORDER BY, of each group of equal keys.
  private void keepFirstRows(List<Expr> keys, List<Ordered> order) {
    List<Ordered> within = order.stream().filter(key -> !keys.contains(key.value())).toList();
    Slot number =
        new Slot.Windowed(
            Analytic.Positional.ROW_NUMBER,
            List.of(),
            new Slot.WindowSpec(keys, within, WindowFrame.DEFAULT));
    // The same call in the select list was numbered before QUALIFY and unnest changed the rows.
    Expr column = block.newColumn(number, DataType.BIGINT);
    pipeline.windows();
    pipeline.filter(Calls.of(Builtin.EQUAL, column, Exprs.number(1)));
  }

  private BoundQuery finish(List<Ordered> order, boolean distinct) {
    List<Expr> values = list.values();
    List<Expr> all = new ArrayList<>(values);
    List<String> names = new ArrayList<>(list.names());
    for (Ordered key : order) {
      if (!all.contains(key.value())) {
        if (distinct) {
          throw environment.invalid(
              key(order.indexOf(key)),
              "With SELECT DISTINCT, ORDER BY can only use what is in the select list");
        }
        all.add(key.value());
        names.add("key");
      }
    }
    BoundQuery rows = pipeline.select(all, names);
    List<Variable> columns = rows.columns();
    List<Ordered> keys =
        order.stream().map(it -> it.by(columns.get(all.indexOf(it.value())))).toList();
    List<Expr> outputs =
        IntStream.range(0, values.size())
            .mapToObj(i -> values.get(i) instanceof Expr.Literal ? values.get(i) : columns.get(i))
            .toList();
    return new BoundQuery(
        Ordered.sort((distinct ? rows.distinct() : rows).node(), keys),
        columns.subList(0, values.size()),
        list.names(),
        outputs);
  }
}
