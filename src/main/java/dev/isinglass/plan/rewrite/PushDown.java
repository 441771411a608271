package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.HookRewriter;
import dev.isinglass.plan.logical.JoinRegion;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Mark;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/// Moves each condition as close to the scans as it can go.
///
/// A condition that can fail never meets a row that it would not have met: it overtakes no earlier
/// condition, and passes no node that drops rows. A volatile one also passes no node that repeats
/// or merges them.
public final class PushDown {
  /// A chain of aliases that each use the one before twice would double a condition at each step.
  private static final int MAX_INLINED_NODES = 2_000;

  /// What a node does to the rows of the input to which a condition would go.
  private enum Passage {
    ONE_TO_ONE,
    KEEPS_ALL,
    DROPS_SOME
  }

  private record Split(List<Expr> down, List<Expr> stay) {}

  private final Workspace workspace;
  private final boolean beforeHooks;

  private PushDown(Workspace workspace, boolean beforeHooks) {
    this.workspace = workspace;
    this.beforeHooks = beforeHooks;
  }

  /// Lets hooks see through aliases and unions. A plugin call that cannot go further keeps copies
  /// of the other conditions on its columns next to it, for its hooks to read.
  public static Relation beforeHooks(Relation plan, Workspace workspace) {
    return new PushDown(workspace, true).run(plan);
  }

  /// A condition that stops only because it could fail sends an `IMPLIED` copy on, for pruning.
  public static Relation afterHooks(Relation plan, Workspace workspace) {
    return new PushDown(workspace, false).run(plan);
  }

  private Relation run(Relation plan) {
    return push(OuterJoins.simplify(plan), List.of());
  }

  /// The node's rows that meet `conditions`.
  private Relation push(Relation node, List<Expr> conditions) {
    workspace.checkpoint();
    return switch (node) {
      case Read _, Rows _, Stored _ -> where(node, conditions);
      case Recursion _ -> pass(node, new Split(List.of(), conditions));
      case With(var store, var definition, var body) -> {
        Relation pushed = push(body, conditions);
        List<Expr> wanted = beforeHooks ? List.of() : ReadersConditions.of(pushed, store);
        yield new With(store, push(definition, wanted), pushed);
      }
      case Where where -> push(where.input(), Relations.concat(where.conditions(), conditions));
      case Keep _ -> node.mapInputs(input -> push(input, conditions));
      case Compute compute -> pushCompute(compute, conditions);
      case Order order -> pass(node, split(conditions, _ -> !order.limits(), Passage.ONE_TO_ONE));
      case Group group -> pass(node, splitByKeys(conditions, Relations.indexes(group.keys())));
      case Over over -> pass(node, splitByKeys(conditions, over.partition()));
      case Flatten flatten -> pass(node, splitFor(flatten.input(), conditions, Passage.DROPS_SOME));
      case Concat concat -> pushConcat(concat, conditions);
      case Pair pair when pair.kind() == JoinKind.INNER ->
          pushRegion(JoinRegion.of(pair), conditions);
      case Pair pair when pair.kind() == JoinKind.FULL ->
          pass(node, new Split(List.of(), conditions));
      case Pair pair ->
          markToFilter(pair, conditions).orElseGet(() -> pushOneSided(pair, conditions));
    };
  }

  private Relation pass(Relation node, Split split) {
    return where(node.mapInputs(input -> push(input, split.down)), split.stay);
  }

  private static Relation where(Relation node, List<Expr> conditions) {
    return Relations.where(node, tidy(conditions));
  }

  private static List<Expr> tidy(List<Expr> conditions) {
    return conditions.contains(Expr.FALSE)
        ? List.of(Expr.FALSE)
        : Simplification.withoutRepeats(conditions);
  }

  private Relation pushCompute(Compute compute, List<Expr> conditions) {
    Map<Column, Expr> values = new HashMap<>();
    BitSet volatiles = new BitSet();
    for (Assignment assignment : compute.assignments()) {
      values.put(assignment.column(), assignment.value());
      volatiles.set(assignment.column().index(), Exprs.isVolatile(assignment.value()));
    }
    List<Expr> down = new ArrayList<>();
    List<Expr> stay = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr inlined = Relations.substitute(condition, values);
      boolean same = inlined.equals(condition);
      boolean movable =
          same
              || (!Relations.touches(condition, volatiles)
                  && size(inlined) <= size(condition) + MAX_INLINED_NODES);
      if (!movable || !(stay.isEmpty() || Predicates.isSafe(inlined))) {
        stay.add(condition);
      } else if (same) {
        down.add(condition);
      } else {
        down.addAll(Exprs.conjuncts(Simplification.condition(workspace.folder().fold(inlined))));
      }
    }
    return pass(compute, new Split(down, stay));
  }

  private static int size(Expr expr) {
    int size = 1;
    for (Expr arg : expr.args()) {
      size += size(arg);
      if (size > 8 * MAX_INLINED_NODES) {
        break;
      }
    }
    return size;
  }

  private Relation pushConcat(Concat concat, List<Expr> conditions) {
    List<Relation> branches = new ArrayList<>();
    for (Relation branch : concat.branches()) {
      Map<Column, Column> sources = new HashMap<>();
      for (Column source : concat.sources().get(branches.size())) {
        sources.put(concat.outputs().get(sources.size()), source);
      }
      branches.add(
          push(
              branch,
              conditions.stream().map(term -> Relations.substitute(term, sources)).toList()));
    }
    return new Concat(branches, concat.sources(), concat.outputs());
  }

  /// The result holds its remaining conditions in its top join, for the join order to spread out.
  private Relation pushRegion(JoinRegion region, List<Expr> above) {
    List<Expr> conditions =
        tidy(
            ConstantSides.inline(
                Relations.concat(region.conditions(), above), region.leaves(), workspace));
    conditions =
        tidy(Relations.concat(conditions, Consequences.acrossEqualities(conditions, conditions)));
    List<Expr> remaining = new ArrayList<>(conditions);
    List<Relation> leaves = new ArrayList<>();
    for (Relation leaf : region.leaves()) {
      Split split = splitFor(leaf, conditions, Passage.DROPS_SOME);
      split.down.stream().filter(term -> !split.stay.contains(term)).forEach(remaining::remove);
      leaves.add(push(leaf, withWeakened(split, leaf)));
    }
    Relation left =
        leaves.subList(0, leaves.size() - 1).stream()
            .reduce((first, second) -> new Pair(JoinKind.INNER, first, second, List.of()))
            .orElseThrow();
    return new Pair(JoinKind.INNER, left, leaves.getLast(), List.copyOf(remaining));
  }

  /// A LEFT, SEMI, ANTI or MARK join: what is asked of its rows goes left, and what it asks of a
  /// partner goes right. Only a SEMI join drops the left rows that its own conditions reject.
  private Relation pushOneSided(Pair pair, List<Expr> above) {
    Passage passage =
        switch (pair.kind()) {
          case MARK -> Passage.ONE_TO_ONE;
          case LEFT -> Passage.KEEPS_ALL;
          default -> Passage.DROPS_SOME;
        };
    Split rows = splitFor(pair.left(), above, passage);
    List<Expr> toLeft = withWeakened(rows, pair.left());
    BitSet right = Relations.gives(pair.right());
    // An implied condition may leave some doomed left rows. They must keep their partners, or they
    // would reach the conditions above as rows that the query does not have.
    List<Expr> enforced =
        toLeft.stream()
            .filter(term -> pair.kind() == JoinKind.SEMI || !Predicates.isImplied(term))
            .toList();
    List<Expr> carried =
        Consequences.acrossEqualities(
                Relations.concat(enforced, pair.conditions()), pair.conditions())
            .stream()
            .filter(condition -> Relations.within(condition, right))
            .toList();
    Split partners = splitFor(pair.right(), pair.conditions(), Passage.DROPS_SOME);
    List<Expr> toRight = Relations.concat(withWeakened(partners, pair.right()), carried);
    List<Expr> own = partners.stay;
    if (pair.kind() == JoinKind.SEMI) {
      Split needed = splitFor(pair.left(), own, Passage.DROPS_SOME);
      toLeft = Relations.concat(needed.down, toLeft);
      own = needed.stay;
    }
    return where(pair.with(push(pair.left(), toLeft), push(pair.right(), toRight), own), rows.stay);
  }

  /// A filter on a mark is a semi join, and one on its negation an anti join if it cannot be NULL.
  private Optional<Relation> markToFilter(Pair pair, List<Expr> conditions) {
    Mark mark = pair.mark();
    if (mark == null) {
      return Optional.empty();
    }
    boolean found = conditions.contains(mark.column());
    if (!found
        && !(mark.test().equals(Expr.TRUE) && conditions.contains(Predicates.not(mark.column())))) {
      return Optional.empty();
    }
    List<Expr> own = Relations.concat(pair.conditions(), Exprs.conjuncts(mark.test()));
    Relation join = new Pair(found ? JoinKind.SEMI : JoinKind.ANTI, pair.left(), pair.right(), own);
    Assignment known = new Assignment(mark.column(), found ? Expr.TRUE : Expr.FALSE);
    return Optional.of(push(new Compute(join, List.of(known)), conditions));
  }

  private static List<Expr> withWeakened(Split split, Relation input) {
    return Relations.concat(
        Consequences.ofDisjunctions(split.stay, Relations.gives(input)), split.down);
  }

  /// Whole groups or partitions may go, so only what all their rows agree on is asked early.
  private Split splitByKeys(List<Expr> conditions, List<Integer> keys) {
    BitSet columns = new BitSet();
    keys.forEach(columns::set);
    Split split =
        split(
            conditions,
            condition ->
                !keys.isEmpty()
                    && Relations.within(condition, columns)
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

  private Split splitFor(Relation input, List<Expr> conditions, Passage passage) {
    BitSet columns = Relations.gives(input);
    return split(conditions, condition -> Relations.within(condition, columns), passage);
  }

  private Split split(List<Expr> conditions, Predicate<Expr> fits, Passage passage) {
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
      if (!beforeHooks && !isVolatile) {
        down.add(Exprs.predicate(Builtin.IMPLIED, Predicates.unwrapImplied(condition)));
      }
    }
    return new Split(down, beforeHooks ? withContext(stay, down) : stay);
  }

  private static List<Expr> withContext(List<Expr> stay, List<Expr> down) {
    BitSet hooked =
        Relations.reads(
            stay.stream().filter(term -> Exprs.contains(term, Exprs::isPluginCall)).toList());
    return Relations.concat(
        down.stream()
            .filter(term -> Relations.touches(term, hooked) && Predicates.isSafe(term))
            .toList(),
        stay);
  }
}
