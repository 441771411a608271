package dev.isinglass.hooks;

import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Traits;
import dev.isinglass.sdk.Interval;
import java.util.List;

/// Whether some values may find a partner in a join. It is never evaluated for a row, only checked
/// against statistics, and brings its own bounds. By default it knows nothing.
public interface OwnBounds extends Callee {
  /// As [Bounds#over], from what the arguments may be.
  default Interval bounds(Interval[] arguments, PluginBounds hooks) {
    return Interval.ofBoolean(true, true, false);
  }

  /// Whether it may call a plugin's hook.
  default boolean asksHooks() {
    return false;
  }

  @Override
  default String key() {
    return sqlName();
  }

  @Override
  default String sqlName() {
    return "may_match";
  }

  @Override
  default boolean isVolatile() {
    return false;
  }

  @Override
  default boolean canFail(Expr.Call call) {
    return false;
  }

  @Override
  default int cost(Expr.Call call) {
    return Traits.COSTLY;
  }

  @Override
  default List<Expr> strictArguments(Expr.Call call) {
    return List.of();
  }
}
