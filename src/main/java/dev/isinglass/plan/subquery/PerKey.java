package dev.isinglass.plan.subquery;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Sort;
import java.util.ArrayList;
import java.util.List;

/// Makes a node that looks at many rows at once do so for each value of some keys.
final class PerKey {
  private PerKey() {}

  /// A grouping without keys of its own then gives no row for a key without rows.
  ///
  /// @param node a [Group], [Order] or [Over], whose input `input` replaces
  static Relation apply(Relation node, Relation input, List<Column> keys, Workspace workspace) {
    return switch (node) {
      case Group group -> new Group(input, union(group.keys(), keys), group.measures());
      case Over over ->
          new Over(
              input, union(Relations.indexes(keys), over.partition()), over.order(), over.calls());
      case Order order when !order.limits() || keys.isEmpty() -> order.mapInputs(_ -> input);
      case Order order -> limit(order, input, keys, workspace);
      default -> throw new IllegalArgumentException("Works a row at a time: " + node);
    };
  }

  private static Relation limit(
      Order order, Relation input, List<Column> keys, Workspace workspace) {
    Builder rows = new Builder(input, workspace);
    Column number = rows.rowNumber(keys, order.keys());
    List<Expr> kept = new ArrayList<>();
    if (order.offset() > 0) {
      kept.add(compare(Builtin.GREATER, number, order.offset()));
    }
    if (order.fetch() < Sort.ALL - order.offset()) {
      kept.add(compare(Builtin.LESS_OR_EQUAL, number, order.offset() + order.fetch()));
    }
    return Relations.where(rows.build(), kept);
  }

  private static Expr compare(Builtin comparison, Column number, long bound) {
    return Exprs.predicate(comparison, number, new Expr.Literal(bound, DataType.BIGINT));
  }

  private static <T> List<T> union(List<T> first, List<T> second) {
    return Relations.concat(first, second).stream().distinct().toList();
  }
}
