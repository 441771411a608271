package dev.isinglass.hooks;

import dev.isinglass.sdk.Interval;

/// For how many of some rows a predicate is true. FALSE and NULL are both "not true".
public enum Verdict {
  NEVER,
  MAYBE,
  ALWAYS;

  /// The verdict on a predicate whose possible results are `truth`.
  public static Verdict of(Interval truth) {
    if (!truth.mayBeTrue()) {
      return NEVER;
    }
    return truth.mayBeFalse() || truth.mayBeNull() ? MAYBE : ALWAYS;
  }
}
