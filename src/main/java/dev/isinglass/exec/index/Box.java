package dev.isinglass.exec.index;

import dev.isinglass.sdk.Interval;
import java.util.Arrays;

/// A range of keys on each axis of one side, and whether it holds NULL and NaN there. Reusable.
final class Box {
  final long[] low;
  final long[] high;

  /// As in a point's tag.
  private long flags;

  /// A box that holds everything.
  Box(int axes) {
    low = new long[axes];
    high = new long[axes];
    open();
  }

  void open() {
    Arrays.fill(low, Scale.LEAST);
    Arrays.fill(high, Scale.GREATEST);
    flags = -1L << 32;
  }

  /// Becomes the box around an entry.
  void set(BoxTree tree, int entry) {
    for (int axis = 0; axis < low.length; axis++) {
      low[axis] = tree.low(entry, axis);
      high[axis] = tree.high(entry, axis);
    }
    flags = tree.tag(entry) & -1L << 32;
  }

  /// Becomes the box around one point.
  void set(Points points, int point) {
    for (int axis = 0; axis < low.length; axis++) {
      low[axis] = points.low(point, axis);
      high[axis] = points.high(point, axis);
    }
    flags = points.tag(point) & -1L << 32;
  }

  /// Grows around an entry.
  void add(BoxTree tree, int entry) {
    for (int axis = 0; axis < low.length; axis++) {
      low[axis] = Math.min(low[axis], tree.low(entry, axis));
      high[axis] = Math.max(high[axis], tree.high(entry, axis));
    }
    flags |= tree.tag(entry) & -1L << 32;
  }

  /// Shrinks on one axis to what it shares with a range.
  void limit(int axis, long least, long greatest, int allowed) {
    low[axis] = Math.max(low[axis], least);
    high[axis] = Math.min(high[axis], greatest);
    flags &= ~((long) (~allowed & Points.ANYTHING) << (32 + 2 * axis));
  }

  void limit(int axis, Interval values, Scale scale) {
    limit(axis, scale.low(values), scale.high(values), Scale.flags(values));
  }

  /// An axis on which it does not hold all keys, preferably at either end; -1 if there is none.
  int limitedAxis() {
    int found = -1;
    for (int axis = 0; axis < low.length; axis++) {
      boolean below = low[axis] > Scale.LEAST;
      boolean above = high[axis] < Scale.GREATEST;
      if (below && above) {
        return axis;
      }
      found = below || above ? axis : found;
    }
    return found;
  }

  int flags(int axis) {
    return Points.flags(flags, axis);
  }

  Interval interval(int axis, Scale scale) {
    return scale.interval(low[axis], high[axis], flags(axis));
  }

  /// Whether a point of the entry may lie in this box. One that may be anything on an axis spans
  /// all keys, and so meets even a range without values.
  boolean meets(BoxTree tree, int entry) {
    for (int axis = 0; axis < low.length; axis++) {
      if ((tree.low(entry, axis) > high[axis] || tree.high(entry, axis) < low[axis])
          && Points.flags(flags & tree.tag(entry), axis) == 0) {
        return false;
      }
    }
    return true;
  }
}
