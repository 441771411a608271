package dev.isinglass.report;

import org.jspecify.annotations.Nullable;

/// What one hook of one call gave the planner.
///
/// @param hook `implies`, `propagate` or `bounds`
/// @param reason why there is no predicate
public record HookDecision(
    String function,
    String hook,
    Outcome outcome,
    @Nullable String predicate,
    @Nullable String reason) {
  public enum Outcome {
    NECESSARY,
    EXACT,
    RANGE,
    BOUNDS,
    NONE,
    FAILED
  }
}
