package dev.isinglass.expr.aggregate;

import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.aggregate.AggregateFunction.aggregate;

import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.aggregate.Moments.Sums;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/// Variance, covariance, correlation and regression: each a formula over a group's [Moments].
public final class StatisticalAggregates {
  private static final TypeRule OF_ONE = fixed(DOUBLE, DOUBLE);
  private static final TypeRule OF_TWO = fixed(DOUBLE, DOUBLE, DOUBLE);

  public static final List<AggregateFunction> ALL =
      List.of(
          statistic(
              "var_pop(x)",
              "The population variance.",
              OF_ONE,
              Sums::hasRows,
              sums -> sums.xy() / sums.rows()),
          statistic(
              "var_samp|variance(x)",
              "The sample variance.",
              OF_ONE,
              Sums::hasTwoRows,
              sums -> sums.xy() / (sums.rows() - 1)),
          statistic(
              "stddev_pop(x)",
              "The population standard deviation.",
              OF_ONE,
              Sums::hasRows,
              sums -> Math.sqrt(sums.xy() / sums.rows())),
          statistic(
              "stddev_samp|stddev(x)",
              "The sample standard deviation.",
              OF_ONE,
              Sums::hasTwoRows,
              sums -> Math.sqrt(sums.xy() / (sums.rows() - 1))),
          statistic(
              "covar_pop(y, x)",
              "The population covariance.",
              OF_TWO,
              Sums::hasRows,
              sums -> sums.xy() / sums.rows()),
          statistic(
              "covar_samp(y, x)",
              "The sample covariance.",
              OF_TWO,
              Sums::hasTwoRows,
              sums -> sums.xy() / (sums.rows() - 1)),
          statistic(
              "corr(y, x)",
              "The correlation coefficient.",
              OF_TWO,
              sums -> sums.xx() != 0 && sums.yy() != 0,
              StatisticalAggregates::correlation),
          statistic(
              "regr_slope(y, x)",
              "The slope of the least-squares line.",
              OF_TWO,
              Sums::variesInX,
              sums -> sums.xy() / sums.xx()),
          statistic(
              "regr_intercept(y, x)",
              "Where that line meets x = 0.",
              OF_TWO,
              Sums::variesInX,
              sums -> sums.meanY() - sums.xy() / sums.xx() * sums.meanX()),
          statistic(
              "regr_r2(y, x)",
              "The square of the correlation.",
              OF_TWO,
              Sums::variesInX,
              sums -> sums.yy() == 0 ? 1 : Math.pow(correlation(sums), 2)),
          statistic("regr_avgx(y, x)", "The mean of x.", OF_TWO, Sums::hasRows, Sums::meanX),
          statistic("regr_avgy(y, x)", "The mean of y.", OF_TWO, Sums::hasRows, Sums::meanY),
          statistic(
              "regr_sxx(y, x)",
              "The sum of squares of x about its mean.",
              OF_TWO,
              Sums::hasRows,
              Sums::xx),
          statistic(
              "regr_syy(y, x)",
              "The sum of squares of y about its mean.",
              OF_TWO,
              Sums::hasRows,
              Sums::yy),
          statistic(
              "regr_sxy(y, x)",
              "The sum of products about the means.",
              OF_TWO,
              Sums::hasRows,
              Sums::xy));

  private StatisticalAggregates() {}

  /// @param defined where it is false, the result is NULL
  private static AggregateFunction statistic(
      String usage,
      String description,
      TypeRule types,
      Predicate<Sums> defined,
      ToDoubleFunction<Sums> formula) {
    return aggregate(usage, description, types)
        .neverFails()
        .folds((_, memory) -> new Moments(defined, formula, memory));
  }

  private static double correlation(Sums sums) {
    return Math.clamp(sums.xy() / (Math.sqrt(sums.xx()) * Math.sqrt(sums.yy())), -1, 1);
  }
}
