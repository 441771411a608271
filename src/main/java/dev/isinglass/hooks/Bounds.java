package dev.isinglass.hooks;

import dev.isinglass.expr.Expr;
import dev.isinglass.sdk.Interval;

/// An expression compiled for forward interval analysis: from what its columns may hold to what it
/// may give. The answer holds every result that the engine can compute, and maybe more.
///
/// A row on which a call is known to fail counts as giving NULL. That keeps a filter which may
/// overflow from being [Verdict#ALWAYS], and so from being skipped together with its error.
@FunctionalInterface
public interface Bounds {
  /// What each input column may hold.
  @FunctionalInterface
  interface Columns {
    Interval get(Expr.Column column);
  }

  Interval over(Columns columns, PluginBounds hooks);

  /// The result is immutable, and may be shared by threads.
  static Bounds of(Expr expr) {
    return BoundsCompiler.compile(expr);
  }

  /// Whether the analysis can say anything of this call, given narrow enough arguments.
  static boolean understands(Expr.Call call) {
    return BoundsCompiler.rule(call) != null || TimeDifferences.inSeconds(call) != null;
  }
}
