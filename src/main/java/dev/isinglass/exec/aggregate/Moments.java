package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.AggregateFunction;

/// Variance, covariance and correlation, from running means and centred sums, which do not cancel
/// as sums of squares do. A function of one argument uses it as both.
final class Moments extends WordStates {
  private static final int COUNT = 0;
  private static final int MEAN_X = 1;
  private static final int MEAN_Y = 2;
  private static final int XX = 3;
  private static final int YY = 4;
  private static final int XY = 5;
  private static final int WIDTH = 6;

  private final AggregateFunction function;

  Moments(AggregateFunction function, Memory memory) {
    super(WIDTH, memory);
    this.function = function;
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    Buffer xs = args[0].values();
    Buffer ys = args[args.length - 1].values();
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
    boolean sample =
        function == AggregateFunction.VAR_SAMP
            || function == AggregateFunction.STDDEV_SAMP
            || function == AggregateFunction.COVAR_SAMP;
    long rows = state.getLong(at + COUNT) - (sample ? 1 : 0);
    double divisor =
        function == AggregateFunction.CORR
            ? Math.sqrt(state.getDouble(at + XX)) * Math.sqrt(state.getDouble(at + YY))
            : rows;
    if (rows <= 0 || divisor == 0) {
      out.appendNull();
      return;
    }
    double ratio = state.getDouble(at + XY) / divisor;
    double result = function == AggregateFunction.CORR ? Math.clamp(ratio, -1, 1) : ratio;
    boolean root =
        function == AggregateFunction.STDDEV_POP || function == AggregateFunction.STDDEV_SAMP;
    out.values().setDouble(out.extend(1), root ? Math.sqrt(result) : result);
  }
}
