package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Consequences;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalShare;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.BitSets;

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
            stage == Stage.BEFORE_HOOKS ? List.of() : askedByAll(body, share.store());
        yield new LogicalShare(share.store(), push(share.definition(), wanted), body);
      }
      case LogicalRecurse _ ->
          LogicalFilter.of(node.mapInputs(this::apply), FilterRule.tidy(conditions));
      default -> rules.apply(LogicalFilter.of(node, conditions));
    };
  }

  /// Finds what all readers of shared rows ask of them, so that sharing costs no pruning.
  ///
  /// ```sql
  /// WITH daily AS (SELECT day, avg(x) FROM t GROUP BY day)
  /// SELECT * FROM daily a, daily b WHERE a.day = 1 AND b.day = 2
  /// -- lets the WITH query keep only
  /// day = 1 OR day = 2
  /// ```
  ///
  /// Safe conditions over the store's definition. Each reads one column, and so can pass a grouping
  /// by that column.
  ///
  /// @param plan with its conditions pushed down
  private static List<Expr> askedByAll(LogicalNode plan, LogicalStore store) {
    List<Expr> alternatives = new ArrayList<>();
    collect(plan, store, List.of(), alternatives);
    Expr any = Exprs.or(alternatives);
    List<Expr> conditions = new ArrayList<>();
    for (int number : References.reads(any).stream().toArray()) {
      conditions.addAll(Consequences.within(any, BitSets.of(number)));
    }
    return conditions;
  }

  private static void collect(
      LogicalNode node, LogicalStore store, List<Expr> above, List<Expr> found) {
    if (node instanceof LogicalStoreScan stored && stored.store().equals(store)) {
      Map<Variable, Variable> sources = References.pairUp(stored.outputs(), stored.sources());
      found.add(References.substitute(Exprs.and(above), sources));
    }
    List<Expr> conditions = node instanceof LogicalFilter filter ? filter.conditions() : List.of();
    node.inputs().forEach(input -> collect(input, store, conditions, found));
  }
}
