package dev.isinglass.hooks;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.HookAnswer;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One analysis's way to the plugins' bounds hooks. It remembers how each of them fared.
public final class PluginBounds {
  /// Calls no hook: a plugin's function may give anything.
  public static final PluginBounds NONE = new PluginBounds(null);

  private final @Nullable HookGuard guard;
  private final Map<InstalledFunction, HookAnswer<Interval>> outcomes = new LinkedHashMap<>();

  PluginBounds(@Nullable HookGuard guard) {
    this.guard = guard;
  }

  /// Runs an analysis of some expressions, under one watchdog if it may call a hook. It may be
  /// started more than once, so it must return what it finds; see [HookGuard].
  public static <T> T run(
      boolean hooksOn, List<Expr> subjects, Function<PluginBounds, T> analysis) {
    return run(
        hooksOn && subjects.stream().anyMatch(expr -> Exprs.contains(expr, PluginBounds::asks)),
        analysis);
  }

  /// The same, for a caller that knows whether the analysis may call a hook.
  public static <T> T run(boolean asks, Function<PluginBounds, T> analysis) {
    return asks
        ? HookGuard.run(guard -> analysis.apply(new PluginBounds(guard)))
        : analysis.apply(NONE);
  }

  /// Whether this is a call of a function that has a bounds hook.
  public static boolean hasHook(Expr expr) {
    return expr instanceof Expr.Call call
        && Exprs.isPluginCall(call)
        && PluginFunction.of(call).has(Hooks.Kind.BOUNDS);
  }

  /// For each function that was asked: `FAILED` if it ever failed, else `BOUNDS` if it ever
  /// answered.
  ///
  /// @param checked the text of what was checked with a function's bounds
  public List<HookDecision> decisions(Function<InstalledFunction, String> checked) {
    String hook = Hooks.Kind.BOUNDS.label();
    List<HookDecision> decisions = new ArrayList<>();
    outcomes.forEach(
        (function, answer) ->
            decisions.add(
                switch (answer) {
                  case HookAnswer.Given<Interval> _ ->
                      new HookDecision(
                          function.name(),
                          hook,
                          Outcome.BOUNDS,
                          checked.apply(function),
                          null,
                          function.hasDerivedHooks());
                  case HookAnswer.None<Interval>(String reason) ->
                      new HookDecision(
                          function.name(),
                          hook,
                          Outcome.NONE,
                          null,
                          reason,
                          function.hasDerivedHooks());
                  case HookAnswer.Failed<Interval>(String reason) ->
                      new HookDecision(
                          function.name(),
                          hook,
                          Outcome.FAILED,
                          null,
                          reason,
                          function.hasDerivedHooks());
                }));
    return decisions;
  }

  Optional<Interval> of(InstalledFunction function, List<Interval> arguments) {
    if (guard == null) {
      return Optional.empty();
    }
    HookAnswer<Interval> answer = guard.bounds(function, arguments);
    HookAnswer<Interval> earlier = outcomes.get(function);
    if (earlier == null || weight(answer) > weight(earlier)) {
      outcomes.put(function, answer);
    }
    return answer.toOptional();
  }

  Optional<List<Interval>> propagate(Expr.Call call, Interval output, List<Interval> arguments) {
    return guard == null
        ? Optional.empty()
        : guard.propagate(PluginFunction.of(call), output, arguments).toOptional();
  }

  private static boolean asks(Expr expr) {
    return hasHook(expr)
        || (expr instanceof Expr.Call call
            && call.function() instanceof OwnBounds own
            && own.asksHooks());
  }

  private static int weight(HookAnswer<Interval> answer) {
    return switch (answer) {
      case HookAnswer.None<Interval> _ -> 0;
      case HookAnswer.Given<Interval> _ -> 1;
      case HookAnswer.Failed<Interval> _ -> 2;
    };
  }
}
