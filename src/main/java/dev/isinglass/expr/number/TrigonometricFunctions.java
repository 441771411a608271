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

import dev.isinglass.expr.Cost;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.range.MathRanges;
import java.util.List;

/// Circular functions in radians and in degrees, and hyperbolic ones.
public final class TrigonometricFunctions {
  public static final List<BuiltinFunction> ALL =
      List.of(
          function("pi()", "π.", fixed(DOUBLE)).neverFails().byRow(_ -> Math.PI),
          function("degrees(x)", "Radians as degrees.", MATH)
              .neverFails()
              .cost(Cost.CHEAP)
              .bounds(args -> MathRanges.increasing(args[0], Math::toDegrees))
              .kernel(Floats.map(Math::toDegrees)),
          function("radians(x)", "Degrees as radians.", MATH)
              .neverFails()
              .cost(Cost.CHEAP)
              .bounds(args -> MathRanges.increasing(args[0], Math::toRadians))
              .kernel(Floats.map(Math::toRadians)),
          function("sin(x)", "The sine of radians.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.wave(args[0], Math::sin, 0.25))
              .kernel(Floats.map(Math::sin)),
          function("cos(x)", "The cosine of radians.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.wave(args[0], Math::cos, 0))
              .kernel(Floats.map(Math::cos)),
          function("tan(x)", "The tangent of radians.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Math::tan)),
          function("cot(x)", "The cotangent of radians.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(x -> 1 / Math.tan(x))),
          function("asin(x)", "The inverse sine.", MATH)
              .cost(Cost.MATH)
              .runs(call -> partial(call, x -> Math.asin(unit(x)))),
          function("acos(x)", "The inverse cosine.", MATH)
              .cost(Cost.MATH)
              .runs(call -> partial(call, x -> Math.acos(unit(x)))),
          function("atan(x)", "The inverse tangent.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.increasing(args[0], Math::atan))
              .kernel(Floats.map(Math::atan)),
          function("atan2(y, x)", "The angle of a point.", MATH_OF_TWO)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.combine(Math::atan2)),
          function("sind(x)", "The sine of degrees.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Degrees::sin)),
          function("cosd(x)", "The cosine of degrees.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Degrees::cos)),
          function("tand(x)", "The tangent of degrees.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Degrees::tan)),
          function("asind(x)", "The inverse sine, in degrees.", MATH)
              .cost(Cost.MATH)
              .runs(call -> partial(call, x -> Degrees.asin(unit(x)))),
          function("acosd(x)", "The inverse cosine, in degrees.", MATH)
              .cost(Cost.MATH)
              .runs(call -> partial(call, x -> Degrees.acos(unit(x)))),
          function("atand(x)", "The inverse tangent, in degrees.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(x -> Degrees.atan2(x, 1))),
          function("atan2d(y, x)", "The angle of a point, in degrees.", MATH_OF_TWO)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.combine(Degrees::atan2)),
          function("sinh(x)", "The hyperbolic sine.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Math::sinh)),
          function("cosh(x)", "The hyperbolic cosine.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Math::cosh)),
          function("tanh(x)", "The hyperbolic tangent.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(Math::tanh)),
          function("asinh(x)", "The inverse hyperbolic sine.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .kernel(Floats.map(TrigonometricFunctions::asinh)),
          function("acosh(x)", "The inverse hyperbolic cosine.", MATH)
              .cost(Cost.MATH)
              .runs(
                  call ->
                      partial(
                          call, x -> asinh(Math.sqrt(within(!(x < 1), x) - 1) * Math.sqrt(x + 1)))),
          function("atanh(x)", "The inverse hyperbolic tangent.", MATH)
              .cost(Cost.MATH)
              .runs(call -> partial(call, x -> (Math.log1p(unit(x)) - Math.log1p(-x)) / 2)));

  private TrigonometricFunctions() {}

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
