package dev.isinglass.sql.scope;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// An item of ORDER BY.
public record Ordered(Expr value, boolean descending, boolean nullsFirst) {
  public static Ordered of(Syntax.Key key, Function<Syntax, Expr> bind) {
    return new Ordered(bind.apply(key.value()), key.descending(), key.nullsFirst());
  }

  public static List<Expr> values(List<Ordered> order) {
    return order.stream().map(Ordered::value).toList();
  }

  /// A binary string that puts rows in this order when it ascends, and is never NULL.
  public static Expr place(List<Ordered> order) {
    List<Expr> args = new ArrayList<>();
    for (Ordered key : order) {
      args.add(key.value);
      args.add(key.descending ? Expr.TRUE : Expr.FALSE);
      args.add(key.nullsFirst ? Expr.TRUE : Expr.FALSE);
    }
    return Calls.of(Builtin.SORT_KEY, args);
  }

  /// The same order, by a value that a sort can take: a nested one gives way to its [#place].
  public Ordered sortable() {
    return value.type().kind().isNested() ? new Ordered(place(List.of(this)), false, false) : this;
  }

  public Ordered by(Expr other) {
    return new Ordered(other, descending, nullsFirst);
  }

  public Ordered reversed() {
    return new Ordered(value, !descending, !nullsFirst);
  }

  /// A column that is ordered by twice counts the first time only.
  ///
  /// @param columns gives the variable that holds an item's value
  public static List<OrderKey> keys(List<Ordered> order, Function<Expr, Variable> columns) {
    Map<Variable, OrderKey> keys = new LinkedHashMap<>();
    order.forEach(item -> keys.computeIfAbsent(columns.apply(item.value), item::on));
    return List.copyOf(keys.values());
  }

  /// The rows in an order over their variables.
  public static LogicalNode sort(LogicalNode input, List<Ordered> order) {
    PlanBuilder rows = new PlanBuilder(input);
    List<OrderKey> keys =
        keys(order.stream().map(Ordered::sortable).toList(), it -> rows.column(it, "key"));
    return keys.isEmpty() ? input : new LogicalSort(rows.build(), keys, 0, LogicalSort.ALL);
  }

  public OrderKey on(Variable column) {
    return new OrderKey(column, descending, nullsFirst);
  }
}
