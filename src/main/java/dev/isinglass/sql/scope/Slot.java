package dev.isinglass.sql.scope;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.WindowFrame;
import java.util.List;
import java.util.Map;

/// A part of an expression that [Expr] has no node for. While a query is bound, an [Expr.Column]
/// stands for it; see [Block].
public sealed interface Slot {
  /// What is asked of a sub-query.
  enum Use {
    VALUE,
    EXISTS,
    SOME
  }

  /// A sub-query in an expression.
  ///
  /// @param comparison for `SOME`, how `operands` compare with the query's columns
  /// @param groupKeys what it reads for the enclosing query's group keys
  /// @param size roughly, in expression nodes
  record Subquery(
      Use kind,
      BoundQuery rows,
      List<Expr> operands,
      Builtin comparison,
      Map<Expr, Variable> groupKeys,
      boolean isVolatile,
      long size)
      implements Slot {}

  /// An aggregate over a group.
  ///
  /// @param filter TRUE for none
  record Aggregated(
      AggregateFunction function,
      List<Expr> args,
      boolean distinct,
      Expr filter,
      List<Ordered> order)
      implements Slot {
    /// `count(*)`
    public static final Aggregated ROWS =
        new Aggregated(GeneralAggregates.COUNT, List.of(), false, Expr.TRUE, List.of());
  }

  /// `GROUPING(keys)`.
  record GroupingBits(List<Expr> keys) implements Slot {}

  /// A call with OVER.
  record Windowed(Analytic.Computation function, List<Expr> args, WindowSpec window)
      implements Slot {}

  /// A window's partitioning, order and frame.
  record WindowSpec(List<Expr> partition, List<Ordered> order, WindowFrame frame) {
    /// The same window, by keys that a sort can take.
    public WindowSpec sortable() {
      return new WindowSpec(
          partition.stream().map(key -> new Ordered(key, false, false).sortable().value()).toList(),
          order.stream().map(Ordered::sortable).toList(),
          frame);
    }
  }

  /// A volatile value that is computed once for each row, however often it is read.
  record Once(Expr value) implements Slot {}

  /// `unnest(list)` in a select list.
  record Element(Expr list) implements Slot {}
}
