package dev.isinglass.hooks;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.Hooks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells why the hooks of a call in a filter could not help to prune.
public final class HookObstacles {
  private HookObstacles() {}

  /// The reason, for the report; null if the hooks had their say.
  ///
  /// @param conjuncts the whole filter, with whatever the hooks added to it
  /// @param mustBeTrue whether only AND and OR stand between the call and the filter
  public static @Nullable String of(
      Expr.Call call, List<Expr> conjuncts, boolean mustBeTrue, boolean hooksOn) {
    InstalledFunction function = PluginFunction.of(call);
    if (!hooksOn) {
      return "hooks are off, so nothing is known of " + function.name();
    }
    if (Arrays.stream(Hooks.Kind.values()).noneMatch(function::has)) {
      String why = function.whyNotDerived();
      return function.name()
          + " has no hook"
          + (why == null ? "" : ", and none is derived: " + why);
    }
    if (function.has(Hooks.Kind.BOUNDS)) {
      return null;
    }
    if (!mustBeTrue && call.type().kind() == Kind.BOOLEAN) {
      return function.name() + " is negated or need not be true, so its rule does not apply";
    }
    boolean derived =
        conjuncts.stream()
            .filter(conjunct -> !Exprs.contains(conjunct, call::equals))
            .anyMatch(conjunct -> Exprs.columns(conjunct).intersects(Exprs.columns(call)));
    return derived ? null : "the hooks of " + function.name() + " gave no predicate";
  }
}
