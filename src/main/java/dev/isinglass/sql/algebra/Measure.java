package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One aggregate of a [LogicalAggregate], and the column that it fills.
///
/// @param filter must be true for a row to count
/// @param order the order in which values are taken, where it matters
public record Measure(
    Variable column,
    AggregateFunction function,
    List<Variable> args,
    boolean distinct,
    @Nullable Variable filter,
    List<OrderKey> order) {
  /// `function(argument)` into `column`.
  public static Measure of(Variable column, AggregateFunction function, Variable argument) {
    return new Measure(column, function, List.of(argument), false, null, List.of());
  }

  public Measure into(Variable other) {
    return new Measure(other, function, args, distinct, filter, order);
  }

  public Measure as(AggregateFunction other) {
    return new Measure(column, other, args, distinct, filter, order);
  }

  public Measure filteredBy(Variable other) {
    return new Measure(column, function, args, distinct, other, order);
  }

  public List<Variable> reads() {
    return Exprs.concat(
        Exprs.concat(args, OrderKey.columns(order)), Stream.ofNullable(filter).toList());
  }

  public Measure rename(UnaryOperator<Variable> renaming) {
    return new Measure(
        renaming.apply(column),
        function,
        args.stream().map(renaming).toList(),
        distinct,
        filter == null ? null : renaming.apply(filter),
        OrderKey.rename(order, renaming));
  }
}
