package dev.isinglass.sql.pipeline;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.Plans;
import dev.isinglass.sql.algebra.tools.PlanBuilder;
import dev.isinglass.sql.algebra.tools.Predicates;
import dev.isinglass.sql.scope.BoundRows;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/// UNION is a concatenation, INTERSECT a semi join and EXCEPT an anti join, in which NULL matches
/// NULL. With ALL, the last two number the copies of each row and match the numbers too.
public final class SetOperations {
  private SetOperations() {}

  /// A UNION, INTERSECT or EXCEPT.
  ///
  /// @param inputs with columns of the same types
  public static BoundRows of(SqlKind kind, boolean all, List<BoundRows> inputs) {
    BoundRows result =
        kind == SqlKind.UNION
            ? union(inputs)
            : inputs.stream().reduce((left, right) -> match(kind, all, left, right)).orElseThrow();
    return all ? result : result.distinct();
  }

  private static BoundRows union(List<BoundRows> inputs) {
    BoundRows first = inputs.getFirst();
    List<Variable> outputs =
        first.columns().stream().map(first.node().workspace()::newVariable).toList();
    return new BoundRows(
        new LogicalUnion(
            inputs.stream().map(BoundRows::node).toList(),
            inputs.stream().map(BoundRows::columns).toList(),
            outputs),
        outputs);
  }

  private static BoundRows match(SqlKind kind, boolean all, BoundRows first, BoundRows second) {
    BoundRows left = all ? numberCopies(first) : first;
    BoundRows right = all ? numberCopies(second) : second;
    return first.with(
        new LogicalJoin(
            kind == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI,
            left.node(),
            right.node(),
            Predicates.notDistinct(left.columns(), right.columns())));
  }

  private static BoundRows numberCopies(BoundRows input) {
    PlanBuilder rows = new PlanBuilder(input.node());
    Variable number = rows.rowNumber(input.columns().stream().distinct().toList(), List.of());
    return new BoundRows(rows.build(), Plans.concat(input.columns(), List.of(number)));
  }
}
