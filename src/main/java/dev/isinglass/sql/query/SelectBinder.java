package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.BoundRows;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/// Binds one SELECT and stacks its nodes in the order in which SQL evaluates its clauses.
final class SelectBinder {
  private final Environment environment;
  private final Block block;
  private final Pipeline pipeline;
  private final SelectList list;
  private final @Nullable SqlOrderBy orderBy;

  private SelectBinder(
      Environment environment,
      FromClause source,
      List<SqlNode> items,
      @Nullable SqlOrderBy orderBy) {
    this.environment = environment;
    this.block = new Block(environment, source, Clause.SELECT);
    this.pipeline = new Pipeline(block, source.rows());
    this.list = new SelectList(block, items);
    this.orderBy = orderBy;
  }

  static BoundQuery select(
      Environment environment, SqlSelect select, @Nullable SqlOrderBy orderBy) {
    List<SqlNode> items = select.getSelectList();
    List<SqlNode> distinctOn = List.of();
    if (items.getFirst() instanceof SqlBasicCall first
        && environment.sql().mark(first.getOperator().getName()) == Mark.Placeholder.DISTINCT_ON) {
      distinctOn = first.getOperandList();
      items = items.subList(1, items.size());
    }
    FromClause source = FromBinder.bind(environment, select.getFrom());
    return new SelectBinder(environment, source, items, orderBy).bind(select, distinctOn);
  }

  /// ORDER BY on a query that is no plain SELECT.
  static BoundQuery order(Environment environment, BoundQuery query, SqlOrderBy orderBy) {
    List<SqlNode> star = List.of(SqlIdentifier.star(orderBy.getParserPosition()));
    SelectBinder binder = new SelectBinder(environment, FromClause.of("", query), star, orderBy);
    List<Ordered> order = binder.order();
    if (!binder.block.slots(Slot.Aggregated.class).isEmpty()) {
      throw environment.invalid(orderBy.orderList, "This ORDER BY cannot hold an aggregate");
    }
    binder.pipeline.windows();
    binder.pipeline.elements();
    return binder.finish(order, false);
  }

  private BoundQuery bind(SqlSelect select, List<SqlNode> distinctOn) {
    block.windows = select.getWindowList().stream().map(SqlWindow.class::cast).toList();
    block.aliases = list::aliased;
    pipeline.filter(block.within(Clause.WHERE, () -> block.bindCondition(select.getWhere())));
    SqlNodeList groupBy = select.getGroup();
    if (groupBy != null && groupBy.size() == 1 && isAll(groupBy.get(0))) {
      block.grouping = GroupBy.of(block.within(Clause.GROUP_BY, list::plainValues));
    } else if (groupBy != null) {
      block.grouping =
          block.within(Clause.GROUP_BY, () -> GroupBy.bind(environment, groupBy, list::groupKey));
    } else if (select.getHaving() != null) {
      block.grouping = GroupBy.WHOLE;
    }

    List<Expr> values = list.values();
    block.aliases = Scope.of("", list.names(), values)::named;
    Expr having = block.within(Clause.HAVING, () -> block.bindCondition(select.getHaving()));
    Expr qualify = block.within(Clause.QUALIFY, () -> block.bindCondition(select.getQualify()));
    List<Ordered> order = order();
    List<Expr> distinctKeys = distinctOn.stream().map(list::sortKey).toList();

    group();
    for (int i = 0; i < values.size(); i++) {
      check(list.node(i), values.get(i));
    }
    check(select.getHaving(), having);
    for (int i = 0; i < order.size(); i++) {
      SqlNodeList keys = Objects.requireNonNull(orderBy).orderList;
      check(keys.get(Math.min(i, keys.size() - 1)), order.get(i).value());
    }
    pipeline.filter(having);
    pipeline.windows();
    pipeline.filter(qualify);
    pipeline.elements();
    if (!distinctKeys.isEmpty()) {
      keepFirstRows(distinctKeys, order);
    }
    return finish(order, select.isDistinct());
  }

  private List<Ordered> order() {
    List<Ordered> order = new ArrayList<>();
    for (SqlNode item : orderBy == null ? List.<SqlNode>of() : orderBy.orderList) {
      if (isAll(item)) {
        list.values().forEach(value -> order.add(Ordered.of(item, _ -> value)));
      } else {
        order.add(Ordered.of(item, list::sortKey));
      }
    }
    return order;
  }

  /// Whether the key is `ALL`, with or without a direction.
  private boolean isAll(SqlNode key) {
    return (key instanceof SqlCall directed && directed.operandCount() == 1)
        ? isAll(directed.operand(0))
        : environment.sql().mark(key) == Mark.Placeholder.ALL_ITEMS;
  }

  private void group() {
    boolean aggregates = !block.slots(Slot.Aggregated.class).isEmpty();
    if (block.grouping == null && aggregates && block.ungroupedReference != null) {
      SqlNode reference = block.ungroupedReference;
      throw environment.invalid(
          reference, GroupBy.ungrouped(environment.sql().text().of(reference)));
    }
    if (block.grouping != null || aggregates) {
      GroupBy grouping = Objects.requireNonNullElse(block.grouping, GroupBy.WHOLE);
      if (grouping.keys().isEmpty() && !aggregates) {
        // A node needs a column.
        block.column(
            new Slot.Aggregated(GeneralAggregates.COUNT, List.of(), false, Expr.TRUE, List.of()),
            DataType.BIGINT);
      }
      pipeline.group(grouping);
    }
  }

  private void check(@Nullable SqlNode node, Expr value) {
    if (node != null) {
      environment.at(
          node,
          () -> {
            pipeline.check(value);
            return value;
          });
    }
  }

  /// DISTINCT ON: the first row, in the order of ORDER BY, of each group of equal keys.
  private void keepFirstRows(List<Expr> keys, List<Ordered> order) {
    List<Ordered> within = order.stream().filter(key -> !keys.contains(key.value())).toList();
    Slot number =
        new Slot.Windowed(
            new Analytic.Positional(Analytic.Position.ROW_NUMBER, false),
            List.of(),
            new WindowSpec(keys, within));
    // The same call in the select list was numbered before QUALIFY and unnest changed the rows.
    Expr column = block.newColumn(number, DataType.BIGINT);
    pipeline.windows();
    pipeline.filter(Calls.of(Builtin.EQUAL, column, Exprs.number(1)));
  }

  private BoundQuery finish(List<Ordered> order, boolean distinct) {
    List<Expr> values = list.values();
    List<Expr> columns = new ArrayList<>(values);
    List<String> names = new ArrayList<>(list.names());
    List<Integer> keys = new ArrayList<>();
    for (Ordered key : order) {
      if (!columns.contains(key.value())) {
        if (distinct) {
          throw environment.invalid(
              Objects.requireNonNull(orderBy).orderList.get(keys.size()),
              "With SELECT DISTINCT, ORDER BY can only use what is in the select list");
        }
        columns.add(key.value());
        names.add("key");
      }
      keys.add(columns.indexOf(key.value()));
    }
    BoundRows rows = pipeline.project(columns, names);
    if (distinct) {
      rows = rows.distinct();
    }
    if (!order.isEmpty()) {
      rows = sort(rows, order, keys);
    }
    rows = new BoundRows(rows.node(), rows.columns().subList(0, values.size()));
    List<Expr> outputs = new ArrayList<>(rows.references());
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Expr.Literal literal) {
        outputs.set(i, literal);
      }
    }
    return new BoundQuery(rows, list.names(), outputs);
  }

  /// Adds a column for each key that a sort cannot take as it is.
  ///
  /// @param keys where the value of each item of `order` is
  static BoundRows sort(BoundRows input, List<Ordered> order, List<Integer> keys) {
    List<Expr> columns = new ArrayList<>(input.references());

    List<Ordered> sortable = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      sortable.add(order.get(i).by(columns.get(keys.get(i))).sortable());
      if (!columns.contains(sortable.getLast().value())) {
        columns.add(sortable.getLast().value());
      }
    }
    BoundRows rows = input.project(columns);
    List<OrderKey> by = Ordered.keys(sortable, value -> rows.columns().get(columns.indexOf(value)));
    return rows.with(new LogicalSort(rows.node(), by, 0, LogicalSort.ALL));
  }
}
