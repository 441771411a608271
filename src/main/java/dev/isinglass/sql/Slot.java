package dev.isinglass.sql;

import dev.isinglass.expr.Expr;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// A part of an expression that [Expr] has no node for. While a query is bound, an [Expr.Column]
/// past the input's last column stands for it; see [Block].
sealed interface Slot {
  /// A column of an enclosing query.
  record Outer(RexNode reference) implements Slot {}

  /// A scalar, EXISTS or SOME sub-query.
  ///
  /// @param comparison for `SOME`, how `operands` compare with the query's columns
  /// @param variable through which it reads the enclosing row, if it does
  /// @param size roughly, in expression nodes
  record Subquery(
      SqlKind kind,
      RelNode rel,
      List<Expr> operands,
      SqlKind comparison,
      @Nullable CorrelationId variable,
      boolean isVolatile,
      long size)
      implements Slot {}

  /// An aggregate, or `GROUPING`.
  ///
  /// @param filter TRUE for none
  record Measure(
      SqlAggFunction function, List<Expr> args, boolean distinct, Expr filter, List<Ordered> order)
      implements Slot {}

  record Analytic(
      SqlAggFunction function,
      List<Expr> args,
      boolean distinct,
      boolean ignoreNulls,
      WindowSpec window)
      implements Slot {}

  /// A volatile value that is computed once for each row, however often it is read.
  record Once(Expr value) implements Slot {}

  /// `unnest(list)` in a select list.
  record Element(Expr list) implements Slot {}
}
