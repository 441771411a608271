package dev.isinglass.sql.scope;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.OrderKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/// An item of ORDER BY.
public record Ordered(Expr value, boolean descending, boolean nullsFirst) {
  /// Reads the direction, and gives what is left of `item` to `bind`.
  public static Ordered of(SqlNode item, Function<SqlNode, Expr> bind) {
    SqlKind nulls = item.getKind();
    boolean placed = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = placed ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    Expr value = bind.apply(descending ? ((SqlCall) directed).operand(0) : directed);
    return new Ordered(value, descending, placed ? nulls == SqlKind.NULLS_FIRST : descending);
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

  public OrderKey on(Variable column) {
    return new OrderKey(column, descending, nullsFirst);
  }
}
