package dev.isinglass.expr.range;

import dev.isinglass.sdk.Interval;

/// From a call's argument intervals to its result's. The answer holds every result that the kernel
/// can compute, and NULL if a row may fail.
@FunctionalInterface
public interface BoundsRule {
  Interval apply(Interval[] args);
}
