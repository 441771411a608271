package dev.isinglass.sql.scope;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.sql.algebra.Analytic;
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
      implements Slot {}

  /// `GROUPING(keys)`.
  record GroupingBits(List<Expr> keys) implements Slot {}

  /// A call with OVER.
  record Windowed(Analytic.Computation function, List<Expr> args, WindowSpec window)
      implements Slot {}

  /// A volatile value that is computed once for each row, however often it is read.
  record Once(Expr value) implements Slot {}

  /// `unnest(list)` in a select list.
  record Element(Expr list) implements Slot {}
}
