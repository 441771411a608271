package dev.isinglass.exec.index;

import static dev.isinglass.hooks.pair.PairCondition.MOST_AXES;

import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.hooks.pair.PairCondition;
import dev.isinglass.sdk.Interval;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Asks what a join's condition allows, for one box of left rows after another. For one thread.
final class Inquiry {
  private final IndexedCondition condition;
  private final Points right;
  private final PluginBounds hooks;
  private final Box entryBox;
  private final @Nullable Interval[] intervals = new Interval[PairCondition.UNKNOWN + 1];
  private final @Nullable Interval[] narrowed = new Interval[PairCondition.UNKNOWN + 1];
  private Box left = new Box(0);
  private @Nullable IntFunction<Scale> undecoded;

  Inquiry(IndexedCondition condition, Points right, PluginBounds hooks) {
    this.condition = condition;
    this.right = right;
    this.hooks = hooks;
    this.entryBox = new Box(right.axes());
  }

  /// Turns to a box of left rows, which must stay as it is until the next call.
  void about(Box box, IntFunction<Scale> scales) {
    left = box;
    undecoded = scales;
  }

  /// The same, for rows of which statistics tell.
  ///
  /// @param values for each left axis, or null
  void about(Box box, @Nullable Interval[] values) {
    left = box;
    undecoded = null;
    System.arraycopy(values, 0, intervals, 0, values.length);
  }

  /// Whether there is more to ask than the comparisons, which [#reach] covers exactly.
  boolean hasTerms() {
    return !condition.pairs().terms().isEmpty();
  }

  /// Makes `reach` a box around the right rows within `among` that may match. False if none may.
  ///
  /// @param distances those that are wanted of a nearest search; null for any
  boolean reach(Box among, @Nullable Interval distances, Box reach) {
    compare(condition.pairs(), left, reach);
    if (!hasTerms() && distances == null) {
      return true;
    }
    show(among);
    System.arraycopy(intervals, 0, narrowed, 0, intervals.length);
    if (!condition.analysis().narrow(narrowed, distances, hooks)) {
      return false;
    }
    for (int axis : condition.rightInTerms()) {
      Interval values = narrowed[MOST_AXES + axis];
      if (values != null) {
        reach.limit(axis, values, right.scale(axis));
      }
    }
    return true;
  }

  /// Makes `reach` the box that the comparisons alone allow.
  static void compare(PairCondition pairs, Box left, Box reach) {
    reach.open();
    for (int index = 0; index < pairs.comparisons().size(); index++) {
      PairCondition.Comparison comparison = pairs.comparisons().get(index);
      long low = comparison.leftAtMost() ? left.low[comparison.left()] : Scale.LEAST;
      long high = comparison.leftAtMost() ? Scale.GREATEST : left.high[comparison.left()];
      // An edge that may be anything lets NULL and NaN match too.
      if (low != Scale.LEAST || high != Scale.GREATEST) {
        reach.limit(comparison.right(), low, high, 0);
      }
    }
  }

  /// False only if the terms hold for no pair with a right row in the box.
  boolean mayMatch(Box box) {
    if (!hasTerms()) {
      return true;
    }
    show(box);
    return condition.analysis().mayHold(intervals, hooks);
  }

  boolean mayMatch(BoxTree tree, int entry) {
    entryBox.set(tree, entry);
    return mayMatch(entryBox);
  }

  /// What a nearest search's distance may be, to the right rows in the box.
  Interval distances(Box box) {
    show(box);
    return condition.analysis().value(intervals, hooks);
  }

  private void show(Box box) {
    if (undecoded != null) {
      Arrays.fill(intervals, 0, MOST_AXES, null);
      for (int axis : condition.leftInTerms()) {
        intervals[axis] = left.interval(axis, undecoded.apply(axis));
      }
      undecoded = null;
    }
    for (int axis : condition.rightInTerms()) {
      intervals[MOST_AXES + axis] = box.interval(axis, right.scale(axis));
    }
  }
}
