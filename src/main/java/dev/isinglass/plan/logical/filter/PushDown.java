package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalShare;
import java.util.List;

/// Moves each condition as close to the scans as it can go.
///
/// A condition that can fail never meets a row that it would not have met: it overtakes no earlier
/// condition, and passes no node that drops rows. A volatile one also passes no node that repeats
/// or merges them.
///
/// The rules do the moving. This program only takes shared rows after all their readers, which
/// decide what can be asked of them.
public final class PushDown implements LogicalProgram {
  /// Lets hooks see through aliases and unions. A plugin call that cannot go further keeps copies
  /// of the other conditions on its columns next to it, for its hooks to read.
  public static final PushDown BEFORE_HOOKS = new PushDown(Stage.BEFORE_HOOKS);

  /// A condition that stops only because it could fail sends an `IMPLIED` copy on, for pruning.
  public static final PushDown AFTER_HOOKS = new PushDown(Stage.AFTER_HOOKS);

  private final Stage stage;
  private final RuleProgram rules;

  private PushDown(Stage stage) {
    this.stage = stage;
    this.rules =
        new RuleProgram(
            new MergeFilters(),
            new PushFilterThroughProject(stage),
            new PushFilterThroughSort(stage),
            new PushFilterThroughAggregate(stage),
            new PushFilterThroughWindow(stage),
            new PushFilterThroughUnnest(stage),
            new PushFilterThroughUnion(),
            new MergeFilterIntoJoin(),
            new PushInnerJoinConditions(stage),
            new MarkJoinToSemiJoin(),
            PushOneSidedJoinConditions.belowFilter(stage),
            PushOneSidedJoinConditions.alone(stage),
            new RemoveRepeatedConditions());
  }

  @Override
  public LogicalNode apply(LogicalNode plan) {
    return push(plan, List.of());
  }

  private LogicalNode push(LogicalNode node, List<Expr> conditions) {
    return switch (node) {
      case LogicalShare share -> {
        LogicalNode body = push(share.body(), conditions);
        List<Expr> wanted =
            stage == Stage.BEFORE_HOOKS ? List.of() : ReadersConditions.of(body, share.store());
        yield new LogicalShare(share.store(), push(share.definition(), wanted), body);
      }
      case LogicalRecurse _ ->
          LogicalFilter.of(node.mapInputs(this::apply), FilterRule.tidy(conditions));
      default -> rules.apply(LogicalFilter.of(node, conditions));
    };
  }
}
