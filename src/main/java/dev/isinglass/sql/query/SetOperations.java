package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.scope.BoundRows;
import java.util.List;
import java.util.stream.Gatherers;

/// UNION is a concatenation, INTERSECT a semi join and EXCEPT an anti join, in which NULL matches
/// NULL. With ALL, the last two number the copies of each row and match the numbers too.
final class SetOperations {
  /// Calcite's planner goes through all of a node's inputs whenever a rule replaces one of them, so
  /// a union of more than this many is made a tree of unions.
  private static final int WIDEST_UNION = 64;

  private SetOperations() {}

  /// A UNION, INTERSECT or EXCEPT.
  ///
  /// @param inputs with columns of the same types
  static BoundRows of(String kind, boolean all, List<BoundRows> inputs) {
    BoundRows result =
        kind.equals("UNION")
            ? union(inputs, inputs.getFirst().columns())
            : inputs.stream().reduce((left, right) -> match(kind, all, left, right)).orElseThrow();
    return all ? result : result.distinct();
  }

  private static BoundRows union(List<BoundRows> inputs, List<Variable> named) {
    if (inputs.size() > WIDEST_UNION) {
      return union(
          inputs.stream()
              .gather(Gatherers.windowFixed(WIDEST_UNION))
              .map(part -> union(part, named))
              .toList(),
          named);
    }
    List<Variable> outputs =
        named.stream().map(inputs.getFirst().node().workspace()::newVariable).toList();
    return new BoundRows(
        new LogicalUnion(
            inputs.stream().map(BoundRows::node).toList(),
            inputs.stream().map(BoundRows::columns).toList(),
            outputs),
        outputs);
  }

  private static BoundRows match(String kind, boolean all, BoundRows first, BoundRows second) {
    BoundRows left = all ? numberCopies(first) : first;
    BoundRows right = all ? numberCopies(second) : second;
    return first.with(
        new LogicalJoin(
            kind.equals("INTERSECT") ? JoinKind.SEMI : JoinKind.ANTI,
            left.node(),
            right.node(),
            Predicates.notDistinct(left.columns(), right.columns())));
  }

  private static BoundRows numberCopies(BoundRows input) {
    PlanBuilder rows = new PlanBuilder(input.node());
    Variable number = rows.rowNumber(input.columns().stream().distinct().toList(), List.of());
    return new BoundRows(rows.build(), Exprs.concat(input.columns(), List.of(number)));
  }
}
