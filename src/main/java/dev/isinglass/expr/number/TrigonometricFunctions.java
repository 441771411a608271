package dev.isinglass.expr.number;

import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.number.Domains.partial;
import static dev.isinglass.expr.number.Domains.unit;
import static dev.isinglass.expr.number.Domains.within;
import static dev.isinglass.expr.number.MathFunctions.LN_2;
import static dev.isinglass.expr.number.MathFunctions.MATH;
import static dev.isinglass.expr.number.MathFunctions.MATH_OF_TWO;
import static dev.isinglass.expr.range.AngleRanges.DEGREES;
import static dev.isinglass.expr.range.AngleRanges.RADIANS;

import dev.isinglass.expr.Cost;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.range.AngleRanges;
import dev.isinglass.expr.range.BoundsRule;
import dev.isinglass.expr.range.MathRanges;
import dev.isinglass.sdk.Interval;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/// Circular functions in radians and in degrees, and hyperbolic ones.
public final class TrigonometricFunctions {
  public static final List<BuiltinFunction> ALL =
      List.of(
          function("pi()", "π.", fixed(DOUBLE))
              .neverFails()
              .bounds(_ -> Interval.point(Math.PI))
              .byRow(_ -> Math.PI),
          increasing("degrees(x)", "Radians as degrees.", Cost.CHEAP, Math::toDegrees),
          increasing("radians(x)", "Degrees as radians.", Cost.CHEAP, Math::toRadians),
          total("sin(x)", "The sine of radians.", Math::sin, RADIANS.wave(Math::sin, 0.25)),
          total("cos(x)", "The cosine of radians.", Math::cos, RADIANS.wave(Math::cos, 0)),
          total(
              "tan(x)",
              "The tangent of radians.",
              Math::tan,
              RADIANS.betweenPoles(Math::tan, 0.25)),
          total(
              "cot(x)",
              "The cotangent of radians.",
              TrigonometricFunctions::cot,
              RADIANS.betweenPoles(TrigonometricFunctions::cot, 0)),
          ofUnit("asin(x)", "The inverse sine.", Math::asin, MathRanges::increasing),
          ofUnit("acos(x)", "The inverse cosine.", Math::acos, MathRanges::decreasing),
          increasing("atan(x)", "The inverse tangent.", Cost.MATH, Math::atan),
          direction("atan2(y, x)", "The angle of a point.", Math::atan2, RADIANS),
          total("sind(x)", "The sine of degrees.", Degrees::sin, DEGREES.wave(Degrees::sin, 0.25)),
          total("cosd(x)", "The cosine of degrees.", Degrees::cos, DEGREES.wave(Degrees::cos, 0)),
          total(
              "tand(x)",
              "The tangent of degrees.",
              Degrees::tan,
              DEGREES.betweenPoles(Degrees::tan, 0.25)),
          ofUnit(
              "asind(x)", "The inverse sine, in degrees.", Degrees::asin, MathRanges::increasing),
          ofUnit(
              "acosd(x)", "The inverse cosine, in degrees.", Degrees::acos, MathRanges::decreasing),
          increasing(
              "atand(x)", "The inverse tangent, in degrees.", Cost.MATH, x -> Degrees.atan2(x, 1)),
          direction("atan2d(y, x)", "The angle of a point, in degrees.", Degrees::atan2, DEGREES),
          increasing("sinh(x)", "The hyperbolic sine.", Cost.MATH, Math::sinh),
          total(
              "cosh(x)",
              "The hyperbolic cosine.",
              Math::cosh,
              args -> MathRanges.even(args[0], Math::cosh)),
          increasing("tanh(x)", "The hyperbolic tangent.", Cost.MATH, Math::tanh),
          increasing(
              "asinh(x)", "The inverse hyperbolic sine.", Cost.MATH, TrigonometricFunctions::asinh),
          function("acosh(x)", "The inverse hyperbolic cosine.", MATH)
              .cost(Cost.MATH)
              .bounds(
                  args ->
                      MathRanges.increasing(
                          MathRanges.defined(args[0], 1, Double.POSITIVE_INFINITY),
                          TrigonometricFunctions::acosh))
              .runs(call -> partial(call, x -> acosh(within(!(x < 1), x)))),
          ofUnit(
              "atanh(x)",
              "The inverse hyperbolic tangent.",
              x -> (Math.log1p(x) - Math.log1p(-x)) / 2,
              MathRanges::increasing));

  private TrigonometricFunctions() {}

  /// A function that is defined everywhere.
  private static BuiltinFunction total(
      String usage, String description, DoubleUnaryOperator formula, BoundsRule bounds) {
    return function(usage, description, MATH)
        .neverFails()
        .cost(Cost.MATH)
        .bounds(bounds)
        .kernel(Floats.map(formula));
  }

  private static BuiltinFunction increasing(
      String usage, String description, Cost cost, DoubleUnaryOperator formula) {
    return function(usage, description, MATH)
        .neverFails()
        .cost(cost)
        .bounds(args -> MathRanges.increasing(args[0], formula))
        .kernel(Floats.map(formula));
  }

  /// A monotonic function that is defined from -1 to 1.
  private static BuiltinFunction ofUnit(
      String usage,
      String description,
      DoubleUnaryOperator formula,
      BiFunction<Interval, DoubleUnaryOperator, Interval> slope) {
    return function(usage, description, MATH)
        .cost(Cost.MATH)
        .bounds(args -> slope.apply(MathRanges.defined(args[0], -1, 1), formula))
        .runs(call -> partial(call, x -> formula.applyAsDouble(unit(x))));
  }

  private static BuiltinFunction direction(
      String usage, String description, DoubleBinaryOperator formula, AngleRanges angles) {
    return function(usage, description, MATH_OF_TWO)
        .neverFails()
        .cost(Cost.MATH)
        .bounds(angles.direction(formula))
        .kernel(Floats.combine(formula));
  }

  private static double cot(double value) {
    return 1 / Math.tan(value);
  }

  private static double acosh(double value) {
    return asinh(Math.sqrt(value - 1) * Math.sqrt(value + 1));
  }

  /// Neither overflows for a large value nor cancels for a small one.
  private static double asinh(double value) {
    double size = Math.abs(value);
    return Math.copySign(
        size > 0x1p28
            ? Math.log(size) + LN_2
            : Math.log1p(size + size * size / (1 + Math.sqrt(1 + size * size))),
        value);
  }
}
