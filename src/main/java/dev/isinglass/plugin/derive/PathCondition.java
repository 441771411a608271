package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.ABOVE;
import static dev.isinglass.plugin.derive.TermOperation.BELOW;
import static dev.isinglass.plugin.derive.TermOperation.STRICTLY;
import static dev.isinglass.plugin.derive.TermOperation.UNLESS_NAN;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The conditions under which a body reaches some point, and what they tell of its values: after
/// `x > 0`, `log(x)` is not NaN. Each condition is defined wherever those before it are true.
final class PathCondition {
  private static final int LONGEST = 1_000;
  private static final int DEEPEST_LESSON = 6;

  private final Terms terms;
  private final @Nullable PathCondition parent;
  private final Term condition;
  private final Term reached;
  private final int length;

  /// By [Term#base], the same value with what this condition adds.
  private final Map<Term, Term> facts = new HashMap<>();

  PathCondition(Terms terms) {
    this(terms, null, terms.truth(true));
  }

  private PathCondition(Terms terms, @Nullable PathCondition parent, Term condition) {
    this.terms = terms;
    this.parent = parent;
    this.condition = condition;
    reached = parent == null ? condition : terms.and(parent.reached, condition);
    length = parent == null ? 0 : parent.length + 1;
  }

  PathCondition and(Term next) {
    if (length == LONGEST) {
      throw new Underivable(
          "has a loop whose count depends on the arguments, or over " + LONGEST + " branches");
    }
    PathCondition path = new PathCondition(terms, this, next);
    path.learn(next, true, DEEPEST_LESSON);
    return path;
  }

  int length() {
    return length;
  }

  /// Whether the body takes this path.
  Term reached() {
    return reached;
  }

  /// The same value, with what is known of it here.
  Term refine(Term term) {
    for (PathCondition path = this; path != null && !term.isConstant(); path = path.parent) {
      Term known = path.facts.get(term.base());
      if (known != null) {
        return known;
      }
    }
    return term;
  }

  /// The longest path that both continue.
  PathCondition sharedWith(PathCondition other) {
    PathCondition mine = this;
    PathCondition theirs = other;
    while (!mine.equals(theirs)) {
      if (mine.length >= theirs.length) {
        mine = Objects.requireNonNull(mine.parent);
      } else {
        theirs = Objects.requireNonNull(theirs.parent);
      }
    }
    return mine;
  }

  /// Whether this path is taken, given that its first `start` conditions hold.
  Term since(int start) {
    Term all = terms.truth(true);
    for (PathCondition path = this; path.length > start; ) {
      all = terms.and(path.condition, all);
      path = Objects.requireNonNull(path.parent);
    }
    return all;
  }

  /// The condition that follows the first `start`.
  Term after(int start) {
    PathCondition path = this;
    while (path.length > start + 1) {
      path = Objects.requireNonNull(path.parent);
    }
    return path.condition;
  }

  private void learn(Term test, boolean holds, int depth) {
    if (depth == 0 || test.isConstant()) {
      return;
    }
    facts.put(test.base(), terms.truth(holds));
    switch (test.operation()) {
      case NOT -> learn(test.operand(0), !holds, depth - 1);
      case LESS, AT_MOST -> {
        long strictly = test.is(TermOperation.LESS) == holds ? STRICTLY : 0;
        if (holds) {
          order(test.operand(0), test.operand(1), strictly);
        } else {
          order(test.operand(1), test.operand(0), strictly | UNLESS_NAN);
        }
      }
      case EQUAL -> {
        if (holds) {
          order(test.operand(0), test.operand(1), 0);
          order(test.operand(1), test.operand(0), 0);
        }
      }
      case IS_NAN -> {
        if (!holds) {
          order(test.operand(0), terms.real(Double.POSITIVE_INFINITY), 0);
        }
      }
      case SELECT -> {
        // If one arm is a constant that gives the other answer, the other arm was taken.
        boolean first = test.operand(2).isWhole(holds ? 0 : 1);
        if (first || test.operand(1).isWhole(holds ? 0 : 1)) {
          learn(test.operand(0), first, depth - 1);
          learn(test.operand(first ? 1 : 2), holds, depth - 1);
        }
      }
      default -> {}
    }
  }

  private void order(Term lesser, Term greater, long how) {
    restrict(refine(lesser), BELOW, how, greater);
    restrict(refine(greater), ABOVE, how, lesser);
  }

  private void restrict(Term value, TermOperation side, long how, Term limit) {
    if (!value.isConstant() && !value.isTruth()) {
      facts.put(value.base(), terms.tagged(side, how, value, limit));
    }
  }
}
