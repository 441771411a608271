package dev.isinglass.expr.number;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.number.Domains.partial;
import static dev.isinglass.expr.number.Domains.partialOfTwo;
import static dev.isinglass.expr.number.Domains.positive;
import static dev.isinglass.expr.number.Domains.within;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowCursor;
import dev.isinglass.expr.function.RowOutput;
import dev.isinglass.expr.function.VectorKernel;
import dev.isinglass.expr.range.BoundsRule;
import dev.isinglass.expr.range.MathRanges;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Powers, logarithms and tests of DOUBLE values, by `java.lang.Math`. An argument outside the
/// domain is an error; a NaN gives NaN, and an overflow an infinity.
public final class MathFunctions {
  static final double LN_2 = Math.log(2);
  static final TypeRule MATH = fixed(DOUBLE, DOUBLE);
  static final TypeRule MATH_OF_TWO = fixed(DOUBLE, DOUBLE, DOUBLE);
  private static final TypeRule FLOAT_TEST = fixed(BOOLEAN, DOUBLE);

  public static final BuiltinFunction POWER =
      function("power|pow(x, y)", "x to the power y.", MATH_OF_TWO)
          .cost(Cost.MATH)
          .failsIf(
              call ->
                  !(call.args().get(1) instanceof Expr.Literal(Double power, DataType _)
                      && power >= 0
                      && power == Math.rint(power)))
          .bounds(args -> MathRanges.power(args[0], args[1]))
          .runs(MathFunctions::raise);

  public static final BuiltinFunction IS_NAN =
      function("isnan(x)", "Whether x is NaN.", FLOAT_TEST)
          .neverFails()
          .cost(Cost.CHEAP)
          .bounds(args -> MathRanges.isNaN(args[0]))
          .kernel(Floats.test(Double::isNaN));

  public static final List<BuiltinFunction> ALL =
      List.of(
          POWER,
          IS_NAN,
          function("isfinite(x)", "Neither infinite nor NaN.", FLOAT_TEST)
              .neverFails()
              .cost(Cost.CHEAP)
              .bounds(args -> MathRanges.isInfinite(args[0]).or(MathRanges.isNaN(args[0])).not())
              .kernel(Floats.test(Double::isFinite)),
          function("isinf(x)", "Whether x is infinite.", FLOAT_TEST)
              .neverFails()
              .cost(Cost.CHEAP)
              .bounds(args -> MathRanges.isInfinite(args[0]))
              .kernel(Floats.test(Double::isInfinite)),
          function("nanvl(x, y)", "x unless it is NaN, else y.", MATH_OF_TWO)
              .neverFails()
              .cost(Cost.MODERATE)
              .bounds(args -> args[0].mayBeNaN() ? args[0].withNaN(false).hull(args[1]) : args[0])
              .runs(_ -> Implementation.inPlaceSeeingNullsFrom(1, MathFunctions::unlessNaN)),
          function("sqrt(x)", "The square root.", MATH)
              .cost(Cost.MODERATE)
              .bounds(args -> MathRanges.squareRoot(args[0]))
              .runs(MathFunctions::squareRoot),
          function("cbrt(x)", "The cube root.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.increasing(args[0], Math::cbrt))
              .kernel(Floats.map(Math::cbrt)),
          function("exp(x)", "e to the power x.", MATH)
              .neverFails()
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.exponential(args[0]))
              .kernel(Floats.map(Math::exp)),
          function("ln(x)", "The natural logarithm.", MATH)
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.logarithm(args[0], Math::log))
              .runs(call -> partial(call, x -> Math.log(positive(x)))),
          function("log10(x)", "The logarithm to base 10.", MATH)
              .cost(Cost.MATH)
              .bounds(args -> MathRanges.logarithm(args[0], Math::log10))
              .runs(MathFunctions::commonLogarithm),
          function("log2(x)", "The logarithm to base 2.", MATH)
              .cost(Cost.MATH)
              .bounds(
                  args ->
                      MathRanges.increasing(
                          MathRanges.logarithm(args[0], Math::log), ln -> ln / LN_2))
              .runs(call -> partial(call, x -> log2(positive(x)))),
          function("log([base,] x)", "The logarithm; base 10 unless given.", MATH.or(MATH_OF_TWO))
              .cost(Cost.MATH)
              .boundsFor(
                  call ->
                      call.args().size() == 1
                          ? args -> MathRanges.logarithm(args[0], Math::log10)
                          : args -> MathRanges.logarithmTo(args[0], args[1]))
              .runs(
                  call ->
                      call.args().size() == 1
                          ? commonLogarithm(call)
                          : partialOfTwo(
                              call,
                              (base, x) -> log(positive(within(base != 1, base)), positive(x)))),
          function(
                  "width_bucket(x, low, high, count)",
                  "The histogram bucket, from 1; 0 or count + 1 outside.",
                  fixed(BIGINT, DOUBLE, DOUBLE, DOUBLE, BIGINT))
              .boundsFor(MathFunctions::buckets)
              .byRow(args -> bucket(args.real(0), args.real(1), args.real(2), args.integer(3))),
          function("random()", "A number from 0 up to 1.", fixed(DOUBLE))
              .neverFails()
              .cost(Cost.MODERATE)
              .isVolatile()
              .kernel(MathFunctions::random));

  private MathFunctions() {}

  private static void unlessNaN(RowCursor args, RowOutput out) {
    int chosen = Double.isNaN(args.real(0)) ? 1 : 0;
    if (args.isNull(chosen)) {
      out.missing();
    } else {
      out.real(args.real(chosen));
    }
  }

  private static Implementation raise(Expr.Call call) {
    return call.args().get(1) instanceof Expr.Literal(Double power, DataType _) && power == 2
        ? Implementation.fast(
            VectorKernel.unary((in, out, size) -> Floats.multiply(in, in, out, size)))
        : partialOfTwo(call, MathFunctions::power);
  }

  private static Implementation squareRoot(Expr.Call call) {
    DoubleUnaryOperator root = x -> Math.sqrt(within(!(x < 0), x));
    return partial(
        call,
        VectorKernel.unary(Floats::sqrt).orElse(Floats.map(root)),
        args -> root.applyAsDouble(args.real(0)));
  }

  private static Implementation commonLogarithm(Expr.Call call) {
    return partial(call, x -> Math.log10(positive(x)));
  }

  /// Exact for powers of two.
  private static double log2(double value) {
    double estimate = Math.log(value) / LN_2;
    return Math.scalb(1.0, (int) Math.rint(estimate)) == value ? Math.rint(estimate) : estimate;
  }

  private static double log(double base, double value) {
    return base == 2 ? log2(value) : Math.log10(value) / Math.log10(base);
  }

  private static double power(double base, double exponent) {
    boolean undefined =
        (base == 0 && exponent < 0) || (base < 0 && exponent > Math.floor(exponent));
    return Math.pow(within(!undefined, base), exponent);
  }

  private static boolean isHistogram(double low, double high, long count) {
    return count > 0 && low != high && Double.isFinite(high - low);
  }

  /// The buckets of a constant histogram keep the order of their values, or else reverse it.
  private static @Nullable BoundsRule buckets(Expr.Call call) {
    if (!(call.args().get(1) instanceof Expr.Literal(Double low, _)
        && call.args().get(2) instanceof Expr.Literal(Double high, _)
        && call.args().get(3) instanceof Expr.Literal(Long count, _)
        && isHistogram(low, high, count))) {
      return null;
    }
    return args -> {
      Interval x = args[0];
      if (!x.hasValues()) {
        return Interval.onlyNull(SqlType.BIGINT);
      }
      long first = bucket(x.lowDouble(), low, high, count);
      long last = bucket(x.highDouble(), low, high, count);
      return Interval.of(
          Math.min(first, last), Math.max(first, last), x.mayBeNull() || x.mayBeNaN());
    };
  }

  private static long bucket(double value, double low, double high, long count) {
    if (Double.isNaN(value) || !isHistogram(low, high, count)) {
      throw Errors.arithmetic(
          "width_bucket needs a number, two different finite bounds and a positive count");
    }
    if (low < high ? value < low : value > low) {
      return 0;
    }
    if (low < high ? value >= high : value <= high) {
      return Math.addExact(count, 1);
    }
    return Math.min((long) ((double) count * ((value - low) / (high - low))), count - 1) + 1;
  }

  private static boolean random(Vector[] args, Vector out, int size) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    for (int row = 0; row < size; row++) {
      out.values().setDouble(row, random.nextDouble());
    }
    return true;
  }
}
