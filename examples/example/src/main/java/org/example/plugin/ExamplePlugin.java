package org.example.plugin;

import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DOUBLE;

import dev.isinglass.sdk.ColumnView;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** Five small functions, each showing one way to let the planner skip data. */
public final class ExamplePlugin implements Plugin {
  @Override
  public String name() {
    return "example";
  }

  @Override
  public String version() {
    return "1.0";
  }

  @Override
  public String description() {
    return "Small functions that show each planner hook.";
  }

  @Override
  public List<ScalarFunction> functions() {
    return List.of(addOne(), inBox(), isPositive(), hypot(), orZero());
  }

  /** Bounds go forward and propagate goes back. The SDK takes care of rounding and NULL. */
  private static ScalarFunction addOne() {
    Interval one = Interval.point(1.0);
    return ScalarFunction.named("example_add_one")
        .description("x + 1")
        .args(DOUBLE)
        .argNames("x")
        .returns(DOUBLE)
        .bounds(args -> Optional.of(args.get(0).add(one)))
        .propagate((output, args) -> Optional.of(List.of(output.subtract(one))))
        .ofBatch(
            (args, result, from, to) -> {
              ColumnView x = args.get(0);
              for (int row = from; row < to; row++) {
                result.setDouble(row, x.getDouble(row) + 1);
              }
            });
  }

  /**
   * A Necessary rule. It is not Exact, because of NULL: with lon outside the box and lat NULL, the
   * comparisons give false where the function gives NULL.
   */
  private static ScalarFunction inBox() {
    return ScalarFunction.named("example_in_box")
        .description("Whether the point is in the closed box")
        .args(DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE)
        .argNames("lon", "lat", "min_lon", "min_lat", "max_lon", "max_lat")
        .returns(BOOLEAN)
        .implies(
            args ->
                Implication.necessary(
                    Expr.allOf(
                        args.get(0).atLeast(args.get(2)),
                        args.get(0).atMost(args.get(4)),
                        args.get(1).atLeast(args.get(3)),
                        args.get(1).atMost(args.get(5)))))
        .ofBatch(
            (args, result, from, to) -> {
              ColumnView lon = args.get(0);
              ColumnView lat = args.get(1);
              ColumnView minLon = args.get(2);
              ColumnView minLat = args.get(3);
              ColumnView maxLon = args.get(4);
              ColumnView maxLat = args.get(5);
              for (int row = from; row < to; row++) {
                double x = lon.getDouble(row);
                double y = lat.getDouble(row);
                result.setBoolean(
                    row,
                    x >= minLon.getDouble(row)
                        && x <= maxLon.getDouble(row)
                        && y >= minLat.getDouble(row)
                        && y <= maxLat.getDouble(row));
              }
            });
  }

  /** An Exact rule: the planner replaces the call. */
  private static ScalarFunction isPositive() {
    return ScalarFunction.named("example_is_positive")
        .description("x > 0")
        .args(DOUBLE)
        .argNames("x")
        .returns(BOOLEAN)
        .implies(args -> Implication.exact(args.get(0).greaterThan(Expr.literal(0.0))))
        .ofDoublePredicate(x -> x > 0);
  }

  /** Bounds alone prune: the planner tries them on each row group's statistics. */
  private static ScalarFunction hypot() {
    return ScalarFunction.named("example_hypot")
        .description("sqrt(x * x + y * y)")
        .args(DOUBLE, DOUBLE)
        .argNames("x", "y")
        .returns(DOUBLE)
        .bounds(
            args -> {
              Interval x = args.get(0).abs();
              Interval y = args.get(1).abs();
              return Optional.of(x.multiply(x).add(y.multiply(y)).sqrt());
            })
        .ofDouble((x, y) -> Math.sqrt(x * x + y * y));
  }

  /** A function that sees NULL must account for it in its hooks too. */
  private static ScalarFunction orZero() {
    return ScalarFunction.named("example_or_zero")
        .description("0 for NULL, else x")
        .args(DOUBLE)
        .argNames("x")
        .returns(DOUBLE)
        .calledOnNull()
        .bounds(
            args -> {
              Interval x = args.get(0);
              return Optional.of(x.mayBeNull() ? x.withNull(false).hull(Interval.point(0.0)) : x);
            })
        .propagate((output, args) -> Optional.of(List.of(output.withNull(output.contains(0.0)))))
        .ofBatch(
            (args, result, from, to) -> {
              ColumnView x = args.get(0);
              for (int row = from; row < to; row++) {
                result.setDouble(row, x.isNull(row) ? 0 : x.getDouble(row));
              }
            });
  }
}
