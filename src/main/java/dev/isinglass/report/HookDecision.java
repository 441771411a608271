package dev.isinglass.report;

import org.jspecify.annotations.Nullable;

/// What one hook of one call gave the planner.
///
/// @param hook `implies`, `propagate` or `bounds`
/// @param reason why there is no predicate
/// @param derived whether the hook was worked out from the function's body
public record HookDecision(
    String function,
    String hook,
    Outcome outcome,
    @Nullable String predicate,
    @Nullable String reason,
    boolean derived) {
  /// Of a hook that the function's author wrote.
  public HookDecision(
      String function,
      String hook,
      Outcome outcome,
      @Nullable String predicate,
      @Nullable String reason) {
    this(function, hook, outcome, predicate, reason, false);
  }

  public enum Outcome {
    NECESSARY,
    EXACT,
    RANGE,
    BOUNDS,
    NONE,
    FAILED
  }
}
