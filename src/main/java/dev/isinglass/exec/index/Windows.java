package dev.isinglass.exec.index;

import dev.isinglass.hooks.pair.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/// Measures, for each axis of a join, the share of its side's rows that one row of the other side
/// leaves possible on that axis alone. Only speed depends on it.
final class Windows {
  private static final int QUANTILES = 1024;
  private static final int TRIALS = 7;

  /// With this many slabs in reach, halving them again would tell little more.
  private static final int ENOUGH_SLABS = 6;

  /// Equal keys are parted first, since no pair crosses from one to another.
  private static final double OF_KEYS = 0x1p-40;

  private final Points left;
  private final Points right;
  private final Box leftBox;
  private final Box rightBox;
  private final Box reach;
  private final double[] ofLeft;
  private final double[] ofRight;

  Windows(IndexedCondition condition, Points left, Points right) {
    this.left = left;
    this.right = right;
    this.leftBox = new Box(left.axes());
    this.rightBox = new Box(right.axes());
    this.reach = new Box(right.axes());
    this.ofLeft = new double[left.axes()];
    this.ofRight = new double[right.axes()];
    condition.ask(
        right,
        inquiry -> {
          BooleanSupplier mayMatch = () -> mayMatch(inquiry);
          measure(left, leftBox, right, rightBox, mayMatch, ofLeft);
          measure(right, rightBox, left, leftBox, mayMatch, ofRight);
        });
  }

  /// The windows to assume before any is measured.
  static double[] even(List<Axis> axes) {
    return axes.stream()
        .mapToDouble(axis -> axis instanceof Axis.KeyNumber ? OF_KEYS : 1)
        .toArray();
  }

  double[] left() {
    return ofLeft;
  }

  double[] right() {
    return ofRight;
  }

  private boolean mayMatch(Inquiry inquiry) {
    inquiry.about(leftBox, left::scale);
    if (!inquiry.reach(rightBox, null, reach)) {
      return false;
    }
    for (int axis = 0; axis < right.axes(); axis++) {
      if (rightBox.low[axis] > reach.high[axis] || rightBox.high[axis] < reach.low[axis]) {
        return false;
      }
    }
    return inquiry.mayMatch(rightBox);
  }

  private static void measure(
      Points own, Box ownBox, Points other, Box otherBox, BooleanSupplier mayMatch, double[] out) {
    long[][] quantiles = new long[own.axes()][];
    Arrays.setAll(quantiles, axis -> quantiles(own, axis));
    for (int axis = 0; axis < own.axes(); axis++) {
      double[] shares = new double[TRIALS];
      for (int trial = 0; trial < TRIALS; trial++) {
        otherBox.set(other, (int) ((2L * trial + 1) * other.count() / (2 * TRIALS)));
        ownBox.open();
        for (int each = 0; each < own.axes(); each++) {
          long[] keys = quantiles[each];
          if (keys.length > 0) {
            ownBox.limit(each, keys[0], keys[keys.length - 1], 0);
          }
        }
        shares[trial] = share(quantiles[axis], axis, ownBox, mayMatch);
      }
      // A row that matches nothing says nothing about the others' windows.
      double[] telling = Arrays.stream(shares).filter(share -> share > 0).sorted().toArray();
      out[axis] = telling.length == 0 ? 1.0 / QUANTILES : telling[telling.length / 2];
      if (own.axis(axis) instanceof Axis.KeyNumber) {
        out[axis] = OF_KEYS;
      }
    }
  }

  /// Halves the axis into slabs, and keeps halving those that may match.
  private static double share(long[] keys, int axis, Box box, BooleanSupplier mayMatch) {
    List<Integer> slabs = List.of(0);
    int parts = 1;
    while (2 * parts <= keys.length && !slabs.isEmpty() && slabs.size() < ENOUGH_SLABS) {
      parts *= 2;
      List<Integer> halves = new ArrayList<>();
      for (int slab : slabs) {
        for (int half = 2 * slab; half < 2 * slab + 2; half++) {
          box.low[axis] = keys[half * keys.length / parts];
          box.high[axis] = keys[Math.min(keys.length - 1, (half + 1) * keys.length / parts)];
          if (mayMatch.getAsBoolean()) {
            halves.add(half);
          }
        }
      }
      slabs = halves;
    }
    return (double) slabs.size() / parts;
  }

  /// The keys of a sample of the points that have a value, in order.
  private static long[] quantiles(Points points, int axis) {
    long[] keys = new long[Math.min(QUANTILES, points.count())];
    Arrays.setAll(
        keys, index -> points.key((int) ((long) index * points.count() / keys.length), axis));
    return Arrays.stream(keys).filter(key -> key != Scale.GREATEST).sorted().toArray();
  }
}
