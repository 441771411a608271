package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.AggregateFunction;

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

  private final AggregateFunction function;

  Moments(AggregateFunction function, Memory memory) {
    super(WIDTH, memory);
    this.function = function;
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
    long rows = state.getLong(at + COUNT);
    double xx = state.getDouble(at + XX);
    double yy = state.getDouble(at + YY);
    double xy = state.getDouble(at + XY);
    boolean defined =
        switch (function) {
          case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> rows > 1;
          case CORR -> xx != 0 && yy != 0;
          case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> xx != 0;
          default -> rows > 0;
        };
    if (!defined) {
      out.appendNull();
      return;
    }
    double result =
        switch (function) {
          case VAR_POP, COVAR_POP -> xy / rows;
          case VAR_SAMP, COVAR_SAMP -> xy / (rows - 1);
          case STDDEV_POP -> Math.sqrt(xy / rows);
          case STDDEV_SAMP -> Math.sqrt(xy / (rows - 1));
          case CORR -> correlation(xx, yy, xy);
          case REGR_SLOPE -> xy / xx;
          case REGR_INTERCEPT ->
              state.getDouble(at + MEAN_Y) - xy / xx * state.getDouble(at + MEAN_X);
          case REGR_R2 -> yy == 0 ? 1 : Math.pow(correlation(xx, yy, xy), 2);
          case REGR_AVGX -> state.getDouble(at + MEAN_X);
          case REGR_AVGY -> state.getDouble(at + MEAN_Y);
          case REGR_SXX -> xx;
          case REGR_SYY -> yy;
          case REGR_SXY -> xy;
          default -> throw new IllegalStateException(function + " is no moment");
        };
    out.values().setDouble(out.extend(1), result);
  }

  private static double correlation(double xx, double yy, double xy) {
    return Math.clamp(xy / (Math.sqrt(xx) * Math.sqrt(yy)), -1, 1);
  }
}
