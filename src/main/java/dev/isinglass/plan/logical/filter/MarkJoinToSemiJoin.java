package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalJoin.Marker;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptRuleCall;

/// A filter on a mark is a semi join, and one on its negation an anti join if it cannot be NULL.
///
/// ```sql
/// SELECT * FROM (SELECT *, EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AS found FROM a) WHERE found
/// -- becomes
/// SELECT *, true AS found FROM a SEMI JOIN b ON b.k = a.k
/// ```
final class MarkJoinToSemiJoin extends PlannerRule {
  MarkJoinToSemiJoin() {
    super(over(LogicalFilter.class, node(LogicalJoin.class, join -> join.mark() != null)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    List<Expr> conditions = call.<LogicalFilter>rel(0).conditions();
    LogicalJoin join = call.rel(1);
    Marker mark = Objects.requireNonNull(join.mark());
    boolean found = conditions.contains(mark.column());
    if (found
        || (mark.test().equals(Expr.TRUE) && conditions.contains(Predicates.not(mark.column())))) {
      LogicalNode kept =
          new LogicalJoin(
              found ? JoinKind.SEMI : JoinKind.ANTI,
              join.left(),
              join.right(),
              Exprs.concat(join.conditions(), Exprs.conjuncts(mark.test())));
      Assignment known = new Assignment(mark.column(), found ? Expr.TRUE : Expr.FALSE);
      call.transformTo(LogicalFilter.of(new LogicalProject(kept, List.of(known)), conditions));
    }
  }
}
