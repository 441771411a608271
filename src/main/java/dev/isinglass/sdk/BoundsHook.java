package dev.isinglass.sdk;

import java.util.List;
import java.util.Optional;

/** From what the arguments may be to what the result may be. Runs per row group: keep it quick. */
@FunctionalInterface
public interface BoundsHook {
  /**
   * Returns an interval that holds every result for such arguments, or empty for "unknown".
   *
   * @param arguments one interval each; unless the function {@linkplain
   *     ScalarFunction.Builder#calledOnNull() is called on NULL}, each has values and no NULL. An
   *     end of a decimal, a time or a string is null where it is unbounded.
   */
  Optional<Interval> bounds(List<Interval> arguments);

  /**
   * Whether the answer itself holds NaN wherever the body may give it, and NULL wherever the body
   * may give it or throw. If not, the SDK adds NaN whenever an argument may be NaN, and takes no
   * notice of NULL in the bounds of a primitive body.
   */
  default boolean coversNullAndNaN() {
    return false;
  }
}
