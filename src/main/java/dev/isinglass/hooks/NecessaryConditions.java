package dev.isinglass.hooks;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Derives conditions that hold wherever a predicate is true, from the plugin calls in it.
///
/// It descends through AND and OR alone. Under NOT, IS NULL or a CASE a row may match while the
/// call is false, and what a true call implies says nothing about that row.
final class NecessaryConditions {
  private final HookGuard guard;
  private final ImpliesRules rules;
  private final HookLog log;

  /// The calls whose propagate hook has answered for the term at hand.
  private final Set<Expr.Call> propagated = new LinkedHashSet<>();

  NecessaryConditions(HookGuard guard, ImpliesRules rules, HookLog log) {
    this.guard = guard;
    this.rules = rules;
    this.log = log;
  }

  /// For each term of a conjunction, the conditions that it adds, given the other terms.
  List<List<Expr>> of(List<Expr> terms) {
    return ofTerms(terms, new ColumnRanges(new PluginBounds(guard), this::propagate));
  }

  /// @param ranges what is known from around the conjunction; the terms narrow it
  private List<List<Expr>> ofTerms(List<Expr> terms, ColumnRanges ranges) {
    terms.stream().filter(term -> !callsPlugin(term)).forEach(ranges::assume);
    List<List<Expr>> derived = new ArrayList<>(Collections.nCopies(terms.size(), List.of()));
    // Rules first: what they state narrows the intervals that propagate sees.
    BitSet ruled = new BitSet();
    for (int index = 0; index < terms.size(); index++) {
      if (mustBeTrue(terms.get(index)) instanceof Expr.Call call && Exprs.isPluginCall(call)) {
        Optional<List<Expr>> conditions =
            rules.withNecessary(call, rule -> ofRule(call, rule, ranges));
        if (conditions.isPresent()) {
          derived.set(index, conditions.get());
          ruled.set(index);
        }
      }
    }
    for (int index = ruled.nextClearBit(0);
        index < terms.size();
        index = ruled.nextClearBit(index + 1)) {
      Expr term = mustBeTrue(terms.get(index));
      if (Exprs.isCall(term, Builtin.AND)) {
        derived.set(index, flatten(ofTerms(Exprs.conjuncts(term), ranges)));
      } else if (callsPlugin(term)) {
        derived.set(
            index,
            Exprs.isCall(term, Builtin.OR)
                ? ofBranches(Exprs.disjuncts(term), ranges)
                : Stream.concat(byIntervals(term, ranges).stream(), rules.forPruning(term).stream())
                    .toList());
      }
    }
    return derived;
  }

  private List<Expr> ofRule(Expr.Call call, Expr rule, ColumnRanges ranges) {
    log.derived(call, Hooks.Kind.IMPLIES, Outcome.NECESSARY, rule);
    List<Expr> terms = Exprs.conjuncts(rule);
    return Stream.concat(flatten(ofTerms(terms, ranges)).stream(), terms.stream()).toList();
  }

  private List<Expr> ofBranches(List<Expr> branches, ColumnRanges ranges) {
    int mark = log.mark();
    List<Expr> alternatives = new ArrayList<>();
    boolean anyDerived = false;
    for (Expr branch : branches) {
      List<Expr> terms = Exprs.conjuncts(branch);
      List<List<Expr>> derived = ofTerms(terms, ranges.copy());
      List<Expr> conditions = new ArrayList<>(flatten(derived));
      anyDerived |= !conditions.isEmpty();
      // A term that adds nothing implies itself, which helps if statistics can decide it.
      IntStream.range(0, terms.size())
          .filter(index -> derived.get(index).isEmpty())
          .mapToObj(terms::get)
          .filter(NecessaryConditions::mayPrune)
          .forEach(conditions::add);
      alternatives.add(Exprs.and(conditions));
    }
    if (alternatives.contains(Expr.TRUE)) {
      log.withdraw(mark, "another branch of the OR implies nothing");
      return List.of();
    }
    return anyDerived ? List.of(Exprs.or(alternatives)) : List.of();
  }

  private List<Expr> byIntervals(Expr term, ColumnRanges ranges) {
    if (Exprs.isVolatile(term) || ranges.isImpossible()) {
      return List.of();
    }
    if (!ranges.valuesOf(term).mayBeTrue()) {
      pluginCalls(term)
          .filter(PluginBounds::hasHook)
          .forEach(call -> log.derived(call, Hooks.Kind.BOUNDS, Outcome.BOUNDS, Expr.FALSE));
      return List.of(Expr.FALSE);
    }
    ColumnRanges before = ranges.copy();
    propagated.clear();
    ranges.assume(term);
    List<Expr> conditions = ranges.newSince(before);
    for (Expr.Call call : propagated) {
      if (conditions.isEmpty()) {
        log.declined(
            call, Hooks.Kind.PROPAGATE, Outcome.NONE, "the propagated intervals narrow no column");
      } else {
        log.derived(call, Hooks.Kind.PROPAGATE, Outcome.RANGE, Exprs.and(conditions));
      }
    }
    return conditions;
  }

  private Optional<List<Interval>> propagate(
      Expr.Call call, Interval output, List<Interval> arguments) {
    if (!PluginFunction.of(call).has(Hooks.Kind.PROPAGATE)) {
      return Optional.empty();
    }
    Optional<List<Interval>> answer =
        log.unwrap(
            call,
            Hooks.Kind.PROPAGATE,
            guard.propagate(PluginFunction.of(call), output, arguments));
    answer.ifPresent(_ -> propagated.add(call));
    return answer;
  }

  /// Strips what is true only if its operand is: `TRY`, `IS TRUE`, `= TRUE`, `<> FALSE`, `IN
  /// (TRUE)` and
  /// `coalesce(…, FALSE)`.
  static Expr mustBeTrue(Expr term) {
    if (Exprs.isCall(term, Builtin.IS_TRUE) || Exprs.isCall(term, Builtin.TRY)) {
      return mustBeTrue(term.args().getFirst());
    }
    int constant =
        !(term instanceof Expr.Call call) || term.args().size() != 2
            ? -1
            : switch (call.function()) {
              case Builtin.EQUAL, Builtin.NOT_DISTINCT, Builtin.IN ->
                  term.args().indexOf(Expr.TRUE);
              case Builtin.NOT_EQUAL, Builtin.COALESCE -> term.args().indexOf(Expr.FALSE);
              default -> -1;
            };
    return constant < 0 ? term : mustBeTrue(term.args().get(1 - constant));
  }

  private static boolean mayPrune(Expr term) {
    return !Exprs.isVolatile(term) && pluginCalls(term).allMatch(PluginBounds::hasHook);
  }

  private static boolean callsPlugin(Expr expr) {
    return Exprs.contains(expr, Exprs::isPluginCall);
  }

  static Stream<Expr.Call> pluginCalls(Expr expr) {
    Stream<Expr.Call> inside = expr.args().stream().flatMap(NecessaryConditions::pluginCalls);
    return expr instanceof Expr.Call call && Exprs.isPluginCall(call)
        ? Stream.concat(Stream.of(call), inside)
        : inside;
  }

  private static List<Expr> flatten(List<List<Expr>> lists) {
    return lists.stream().flatMap(List::stream).toList();
  }
}
