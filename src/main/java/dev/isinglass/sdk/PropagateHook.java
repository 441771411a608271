package dev.isinglass.sdk;

import java.util.List;
import java.util.Optional;

/** From the results that a filter wants back to the arguments that can give them. */
@FunctionalInterface
public interface PropagateHook {
  /**
   * Returns one interval per argument, which together hold every row that gives such a result.
   * Empty means "no answer" and never drops a row; {@link Interval#empty} says that none matches.
   *
   * @param output the wanted results, already widened for the body's rounding; never NaN
   * @param arguments what is known of each argument so far, as for {@link BoundsHook}
   */
  Optional<List<Interval>> propagate(Interval output, List<Interval> arguments);
}
