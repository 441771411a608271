package dev.isinglass.plan.logical.subquery;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.PlanBuilder;
import java.util.ArrayList;
import java.util.List;

/// Makes a node that looks at many rows at once do so for each value of some keys.
final class PerKey {
  private PerKey() {}

  /// A grouping without keys of its own then gives no row for a key without rows.
  ///
  /// @param node a [LogicalAggregate], [LogicalSort] or [LogicalWindow], whose input `input`
  ///     replaces
  static LogicalNode apply(LogicalNode node, LogicalNode input, List<Variable> keys) {
    return switch (node) {
      case LogicalAggregate aggregate ->
          new LogicalAggregate(input, union(aggregate.keys(), keys), aggregate.measures());
      case LogicalWindow window ->
          new LogicalWindow(input, union(keys, window.partition()), window.order(), window.calls());
      case LogicalSort sort when !sort.limits() || keys.isEmpty() -> sort.mapInputs(_ -> input);
      case LogicalSort sort -> limit(sort, input, keys);
      default -> throw new IllegalArgumentException("Works a row at a time: " + node);
    };
  }

  private static LogicalNode limit(LogicalSort sort, LogicalNode input, List<Variable> keys) {
    PlanBuilder rows = new PlanBuilder(input);
    Variable number = rows.rowNumber(keys, sort.keys());
    List<Expr> kept = new ArrayList<>();
    if (sort.offset() > 0) {
      kept.add(compare(Builtin.GREATER, number, sort.offset()));
    }
    if (sort.end() != LogicalSort.ALL) {
      kept.add(compare(Builtin.LESS_OR_EQUAL, number, sort.end()));
    }
    return LogicalFilter.of(rows.build(), kept);
  }

  private static Expr compare(Builtin comparison, Variable number, long bound) {
    return Exprs.predicate(comparison, number, new Expr.Literal(bound, DataType.BIGINT));
  }

  private static List<Variable> union(List<Variable> first, List<Variable> second) {
    return Exprs.concat(first, second).stream().distinct().toList();
  }
}
