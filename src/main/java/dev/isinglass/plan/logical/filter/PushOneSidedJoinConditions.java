package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Consequences;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// For a LEFT, SEMI, ANTI or MARK join: what is asked of its rows goes left, and what it asks of a
/// partner goes right. Only a SEMI join drops the left rows that its own conditions reject.
///
/// ```sql
/// FROM a LEFT JOIN b ON a.k = b.k AND b.x > 0 WHERE a.k > 5
/// -- becomes
/// FROM (SELECT * FROM a WHERE k > 5) a
///   LEFT JOIN (SELECT * FROM b WHERE x > 0 AND k > 5) b ON a.k = b.k
/// ```
final class PushOneSidedJoinConditions extends PlannerRule {
  private static final OperandTransform JOIN =
      node(
          LogicalJoin.class, join -> join.kind() != JoinKind.INNER && join.kind() != JoinKind.FULL);

  private final Stage stage;

  private PushOneSidedJoinConditions(OperandTransform pattern, Stage stage) {
    super(pattern);
    this.stage = stage;
  }

  static PlannerRule belowFilter(Stage stage) {
    return new PushOneSidedJoinConditions(over(LogicalFilter.class, JOIN), stage);
  }

  static PlannerRule alone(Stage stage) {
    return new PushOneSidedJoinConditions(JOIN, stage);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    List<Expr> above =
        call.rel(0) instanceof LogicalFilter filter ? filter.conditions() : List.of();
    LogicalJoin join = settle(call.<LogicalJoin>rel(call.rels.length - 1));
    Stage.Passage passage =
        switch (join.kind()) {
          case MARK -> Stage.Passage.ONE_TO_ONE;
          case LEFT -> Stage.Passage.KEEPS_ALL;
          default -> Stage.Passage.DROPS_SOME;
        };
    Stage.Split rows = stage.splitFor(join.left(), above, passage);
    List<Expr> toLeft = rows.downTo(join.left());
    Stage.Split partners =
        stage.splitFor(join.right(), join.conditions(), Stage.Passage.DROPS_SOME);
    List<Expr> toRight = Exprs.concat(partners.downTo(join.right()), carried(join, toLeft));
    List<Expr> own = partners.stay();
    if (join.kind() == JoinKind.SEMI) {
      Stage.Split needed = stage.splitFor(join.left(), own, Stage.Passage.DROPS_SOME);
      toLeft = Exprs.concat(needed.down(), toLeft);
      own = needed.stay();
    }
    if (!toLeft.isEmpty() || !toRight.isEmpty()) {
      LogicalJoin pushed =
          join.with(
              LogicalFilter.of(join.left(), toLeft), LogicalFilter.of(join.right(), toRight), own);
      call.transformTo(FilterRule.staying(settle(pushed), rows.stay()));
    }
  }

  /// What the join's equalities carry over to its right side.
  private static List<Expr> carried(LogicalJoin join, List<Expr> toLeft) {
    // An implied condition may leave some doomed left rows. They must keep their partners, or they
    // would reach the conditions above as rows that the query does not have.
    List<Expr> enforced =
        toLeft.stream()
            .filter(term -> join.kind() == JoinKind.SEMI || !Predicates.isImplied(term))
            .toList();
    BitSet right = join.right().gives();
    return Consequences.acrossEqualities(
            Exprs.concat(enforced, join.conditions()), join.conditions())
        .stream()
        .filter(condition -> References.within(condition, right))
        .toList();
  }
}
