package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/// A column to order by. All NaNs are one value above infinity, and the two zeros tie.
public record OrderKey(Variable column, boolean descending, boolean nullsFirst) {
  public static List<Variable> columns(List<OrderKey> keys) {
    return keys.stream().map(OrderKey::column).toList();
  }

  public static List<OrderKey> rename(List<OrderKey> keys, UnaryOperator<Variable> renaming) {
    return keys.stream()
        .map(key -> new OrderKey(renaming.apply(key.column), key.descending, key.nullsFirst))
        .toList();
  }
}
