package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/// Variance, covariance, correlation and regression, from running means and centred sums, which do
/// not cancel as sums of squares do. The arguments are `(y, x)`; a lone one is both.
final class Moments extends WordStates {
  private static final int COUNT = 0;
  private static final int MEAN_X = 1;
  private static final int MEAN_Y = 2;
  private static final int XX = 3;
  private static final int YY = 4;
  private static final int XY = 5;
  private static final int WIDTH = 6;

  /// One group's count, means, and sums of squares and products about the means.
  record Sums(long rows, double meanX, double meanY, double xx, double yy, double xy) {
    boolean hasRows() {
      return rows > 0;
    }

    boolean hasTwoRows() {
      return rows > 1;
    }

    boolean variesInX() {
      return xx != 0;
    }
  }

  private final Predicate<Sums> defined;
  private final ToDoubleFunction<Sums> formula;

  Moments(Predicate<Sums> defined, ToDoubleFunction<Sums> formula, Memory memory) {
    super(WIDTH, memory);
    this.defined = defined;
    this.formula = formula;
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Buffer ys = args[0].values();
    Buffer xs = args[args.length - 1].values();
    for (int i = 0; i < count; i++) {
      combine((long) groups[i] * WIDTH, 1, xs.getDouble(i), ys.getDouble(i));
    }
  }

  @Override
  void merge(long at, long[] other) {
    if (other[COUNT] > 0) {
      combine(
          at,
          other[COUNT],
          Double.longBitsToDouble(other[MEAN_X]),
          Double.longBitsToDouble(other[MEAN_Y]));
      for (int sum = XX; sum <= XY; sum++) {
        add(at + sum, Double.longBitsToDouble(other[sum]));
      }
    }
  }

  /// Takes in `count` rows that all lie at the given means.
  private void combine(long at, long count, double meanX, double meanY) {
    long before = state.getLong(at + COUNT);
    double share = (double) count / (before + count);
    double weight = before * share;
    double dx = meanX - state.getDouble(at + MEAN_X);
    double dy = meanY - state.getDouble(at + MEAN_Y);
    increase(at + COUNT, count);
    add(at + MEAN_X, dx * share);
    add(at + MEAN_Y, dy * share);
    add(at + XX, weight * dx * dx);
    add(at + YY, weight * dy * dy);
    add(at + XY, weight * dx * dy);
  }

  private void add(long at, double amount) {
    state.setDouble(at, state.getDouble(at) + amount);
  }

  @Override
  void finish(long at, Vector out) {
    Sums sums =
        new Sums(
            state.getLong(at + COUNT),
            state.getDouble(at + MEAN_X),
            state.getDouble(at + MEAN_Y),
            state.getDouble(at + XX),
            state.getDouble(at + YY),
            state.getDouble(at + XY));
    if (defined.test(sums)) {
      out.values().setDouble(out.extend(1), formula.applyAsDouble(sums));
    } else {
      out.appendNull();
    }
  }
}
