package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Consequences;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.hooks.HookRewriter;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/// Which of the two rounds of [PushDown] is running, and so what a condition leaves behind.
enum Stage {
  BEFORE_HOOKS,
  AFTER_HOOKS;

  /// What a node does to the rows of the input to which a condition would go.
  enum Passage {
    ONE_TO_ONE,
    KEEPS_ALL,
    DROPS_SOME
  }

  /// The conditions that go below a node and those that stay; one may do both.
  record Split(List<Expr> down, List<Expr> stay) {
    /// What goes down, and what the staying disjunctions say about the input alone.
    List<Expr> downTo(LogicalNode input) {
      return Exprs.concat(Consequences.ofDisjunctions(stay, input.gives()), down);
    }
  }

  /// Whole groups or partitions may go, so only what all their rows agree on is asked early.
  Split splitByKeys(List<Expr> conditions, List<Variable> keys) {
    BitSet columns = References.numbers(keys);
    Split split =
        split(
            conditions,
            condition ->
                !keys.isEmpty()
                    && References.within(condition, columns)
                    && Predicates.respectsEquality(condition),
            Passage.KEEPS_ALL);
    // Pruning alone would leave parts of groups, whose wrong totals could make a condition fail. So
    // an implied condition goes down only if it can be enforced on every row.
    return new Split(
        split.down.stream()
            .filter(HookRewriter::isWorthEvaluating)
            .map(Predicates::unwrapImplied)
            .toList(),
        split.stay);
  }

  Split splitFor(LogicalNode input, List<Expr> conditions, Passage passage) {
    BitSet columns = input.gives();
    return split(conditions, condition -> References.within(condition, columns), passage);
  }

  Split split(List<Expr> conditions, Predicate<Expr> fits, Passage passage) {
    List<Expr> down = new ArrayList<>();
    List<Expr> stay = new ArrayList<>();
    for (Expr condition : conditions) {
      if (!fits.test(condition)) {
        stay.add(condition);
        continue;
      }
      boolean isVolatile = Exprs.isVolatile(condition);
      boolean meetsSameRows =
          passage == Passage.ONE_TO_ONE || (passage == Passage.KEEPS_ALL && !isVolatile);
      if (Predicates.isSafe(condition) || (meetsSameRows && stay.isEmpty())) {
        down.add(condition);
        continue;
      }
      stay.add(condition);
      if (this == AFTER_HOOKS && !isVolatile) {
        down.add(Exprs.predicate(Builtin.IMPLIED, Predicates.unwrapImplied(condition)));
      }
    }
    return new Split(down, this == BEFORE_HOOKS ? withContext(stay, down) : stay);
  }

  private static List<Expr> withContext(List<Expr> stay, List<Expr> down) {
    BitSet hooked =
        References.reads(
            stay.stream().filter(term -> Exprs.contains(term, Exprs::isPluginCall)).toList());
    return Exprs.concat(
        down.stream()
            .filter(term -> References.touches(term, hooked) && Predicates.isSafe(term))
            .toList(),
        stay);
  }
}
