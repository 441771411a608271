package dev.isinglass.hooks;

import dev.isinglass.expr.Callee;
import dev.isinglass.sdk.Interval;

/// Something to call that is only ever checked against statistics, and brings its own bounds.
public interface OwnBounds extends Callee {
  /// As [Bounds#over], from what the arguments may be.
  Interval bounds(Interval[] arguments, PluginBounds hooks);

  /// Whether it may call a plugin's hook.
  boolean asksHooks();
}
