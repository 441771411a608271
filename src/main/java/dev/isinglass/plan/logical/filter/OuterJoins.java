package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.LogicalUnnest;
import java.util.BitSet;
import java.util.List;

/// Makes an outer join inner where something above discards its NULL-extended rows.
///
/// ```sql
/// FROM a LEFT JOIN b ON a.k = b.k WHERE b.x > 0
/// -- becomes
/// FROM a JOIN b ON a.k = b.k WHERE b.x > 0
/// ```
public final class OuterJoins implements LogicalProgram {
  @Override
  public LogicalNode apply(LogicalNode plan) {
    return simplify(plan, new BitSet());
  }

  /// @param rejected the node's rows that have a NULL in any of these columns have no effect
  private static LogicalNode simplify(LogicalNode node, BitSet rejected) {
    BitSet below = (BitSet) rejected.clone();
    switch (node) {
      case LogicalJoin join -> {
        return simplifyJoin(strengthen(join, rejected), rejected);
      }
      case LogicalFilter filter -> below.or(rejectedBy(filter.conditions()));
      case LogicalProject project ->
          project.assignments().stream()
              .filter(assignment -> rejected.get(assignment.column().number()))
              .forEach(assignment -> below.or(Predicates.nullPropagated(assignment.value())));
      case LogicalSort sort when !sort.limits() -> {}
      case LogicalTrim _, LogicalUnnest _ -> {}
      default -> below.clear();
    }
    return node.mapInputs(input -> simplify(input, below));
  }

  private static LogicalJoin strengthen(LogicalJoin join, BitSet rejected) {
    if (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.FULL) {
      return join;
    }
    boolean needsLeft = join.kind() == JoinKind.LEFT || rejected.intersects(join.left().gives());
    if (!rejected.intersects(join.right().gives())) {
      return needsLeft
          ? new LogicalJoin(JoinKind.LEFT, join.left(), join.right(), join.conditions())
          : join;
    }
    return needsLeft
        ? new LogicalJoin(JoinKind.INNER, join.left(), join.right(), join.conditions())
        : new LogicalJoin(JoinKind.LEFT, join.right(), join.left(), join.conditions());
  }

  private static LogicalJoin simplifyJoin(LogicalJoin join, BitSet rejected) {
    BitSet withConditions = rejectedBy(join.conditions());
    withConditions.or(rejected);
    BitSet left =
        switch (join.kind()) {
          case INNER, SEMI -> withConditions;
          case LEFT, ANTI, MARK, FULL -> rejected;
        };
    BitSet right = join.kind() == JoinKind.FULL ? rejected : withConditions;
    return join.with(simplify(join.left(), left), simplify(join.right(), right), join.conditions());
  }

  private static BitSet rejectedBy(List<Expr> conditions) {
    return Predicates.nullRejected(Exprs.and(conditions));
  }
}
