package dev.isinglass.hooks;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.Traits;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Hooks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/// Applies the implies and propagate hooks to the expressions of one query.
///
/// ```sql
/// WHERE in_box(add_one(lon), lat, 3, 50, 9, 56)
/// -- becomes
/// WHERE IMPLIED(lon >= 1.9999999999999996) AND IMPLIED(lon <= 8.000000000000002)
///   AND IMPLIED(lat >= 50) AND IMPLIED(lat <= 56) AND … AND in_box(add_one(lon), lat, 3, 50, 9,
///   56)
/// ```
///
/// Make one inside each [HookGuard#run], since the guard may start its analysis again.
public final class HookRewriter {
  private final HookLog log;
  private final ImpliesRules rules;
  private final NecessaryConditions necessary;

  /// @param names the text of each column, for the report
  /// @param checkpoint called after each hook; it throws to stop
  public HookRewriter(
      HookGuard guard, KnownFunctions known, IntFunction<String> names, Runnable checkpoint) {
    this.log = new HookLog(names, checkpoint);
    this.rules = new ImpliesRules(guard, known, log);
    this.necessary = new NecessaryConditions(guard, rules, log);
  }

  /// Whether a conjunct of a filter should be evaluated for each row, and not only against
  /// statistics. An `IMPLIED` one should only if it cannot fail, and costs less than the call that
  /// it spares.
  public static boolean isWorthEvaluating(Expr conjunct) {
    return !Exprs.isCall(conjunct, Builtin.IMPLIED)
        || (!Traits.canFail(conjunct) && Traits.cost(conjunct) < Traits.COSTLY);
  }

  /// An expression with the same value in every row, NULL included.
  public Expr value(Expr expr) {
    Expr rewritten = rules.applyExact(expr);
    NecessaryConditions.pluginCalls(rewritten)
        .filter(call -> PluginFunction.of(call).has(Hooks.Kind.IMPLIES) && !log.covers(call))
        .forEach(
            call ->
                log.declined(
                    call,
                    Hooks.Kind.IMPLIES,
                    Outcome.NONE,
                    "outside a filter, only an Exact rule applies"));
    return rewritten;
  }

  /// A predicate that is true for the same rows, though it may be FALSE where the given one is
  /// NULL. Each `IMPLIED` conjunct stands before the conjunct that it came from.
  public Expr condition(Expr predicate) {
    if (!Exprs.contains(predicate, Exprs::isPluginCall)) {
      return predicate;
    }
    List<Expr> terms = Exprs.conjuncts(rules.applyExact(predicate));
    List<List<Expr>> derived = necessary.of(terms);
    Set<Expr> stated = new HashSet<>(terms);
    List<Expr> result = new ArrayList<>();
    for (int index = 0; index < terms.size(); index++) {
      derived.get(index).stream()
          .flatMap(condition -> Exprs.conjuncts(condition).stream())
          .filter(stated::add)
          .forEach(condition -> result.add(Exprs.predicate(Builtin.IMPLIED, condition)));
      result.add(terms.get(index));
      explainSilence(terms.get(index), true);
    }
    return Exprs.and(result);
  }

  /// The decisions since the last call.
  public List<HookDecision> takeDecisions() {
    return log.takeDecisions();
  }

  /// Gives a reason for each call whose hooks were not even asked.
  ///
  /// @param required whether the filter needs the expression, or a comparison with it, to be true
  private void explainSilence(Expr expr, boolean required) {
    if (expr instanceof Expr.Call call && Exprs.isPluginCall(call) && !log.covers(call)) {
      InstalledFunction function = PluginFunction.of(call);
      boolean implies = function.has(Hooks.Kind.IMPLIES);
      boolean propagates = function.has(Hooks.Kind.PROPAGATE);
      String reason;
      if (Exprs.isVolatile(call)) {
        reason = "the call is volatile";
      } else if (!implies && !propagates) {
        reason =
            PluginBounds.hasHook(call)
                ? "the function has only a bounds hook, which scans use"
                : "the function has no hook";
      } else if (!required || call.type().kind() == Kind.BOOLEAN) {
        reason = "the call is negated, or a row can match without it being true";
      } else {
        reason = "the filter gives no range of results to propagate";
      }
      log.declined(
          call,
          propagates && !implies ? Hooks.Kind.PROPAGATE : Hooks.Kind.IMPLIES,
          Outcome.NONE,
          reason);
    }
    boolean stillRequired =
        required && !Exprs.isCall(expr, Builtin.NOT) && !Exprs.isCall(expr, Builtin.IS_FALSE);
    expr.args().forEach(arg -> explainSilence(arg, stillRequired));
  }
}
