package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/// The functions of DOUBLE values.
final class MathFunctions {
  private static final double LN_2 = Math.log(2);

  private MathFunctions() {}

  static Implementation of(Expr.Call call) {
    return switch (call.function()) {
      case EXP -> total(Math::exp);
      case SIN -> total(Math::sin);
      case COS -> total(Math::cos);
      case TAN -> total(Math::tan);
      case COT -> total(x -> 1 / Math.tan(x));
      case ATAN -> total(Math::atan);
      case SINH -> total(Math::sinh);
      case COSH -> total(Math::cosh);
      case TANH -> total(Math::tanh);
      case ASINH -> total(MathFunctions::asinh);
      case ACOSH ->
          partial(call, x -> asinh(Math.sqrt(within(!(x < 1), x) - 1) * Math.sqrt(x + 1)));
      case ATANH -> partial(call, x -> (Math.log1p(unit(x)) - Math.log1p(-x)) / 2);
      case SIND -> total(Degrees::sin);
      case COSD -> total(Degrees::cos);
      case TAND -> total(Degrees::tan);
      case ASIND -> partial(call, x -> Degrees.asin(unit(x)));
      case ACOSD -> partial(call, x -> Degrees.acos(unit(x)));
      case ATAND -> total(x -> Degrees.atan2(x, 1));
      case ATAN2D -> Implementation.fast(Floats.combine(Degrees::atan2));
      case CBRT -> total(Math::cbrt);
      case DEGREES -> total(Math::toDegrees);
      case RADIANS -> total(Math::toRadians);
      case ATAN2 -> Implementation.fast(Floats.combine(Math::atan2));
      case SQRT -> {
        DoubleUnaryOperator root = x -> Math.sqrt(within(!(x < 0), x));
        yield partial(
            call,
            Kernel.unary(Floats::sqrt).orElse(Floats.map(root)),
            args -> root.applyAsDouble(args.real(0)));
      }
      case LN -> partial(call, x -> Math.log(positive(x)));
      case LOG10 -> partial(call, x -> Math.log10(positive(x)));
      case LOG2 -> partial(call, x -> log2(positive(x)));
      case LOG ->
          call.args().size() == 1
              ? partial(call, x -> Math.log10(positive(x)))
              : partialOfTwo(
                  call, (base, x) -> log(positive(within(base != 1, base)), positive(x)));
      case ASIN -> partial(call, x -> Math.asin(unit(x)));
      case ACOS -> partial(call, x -> Math.acos(unit(x)));
      case POWER ->
          call.args().get(1) instanceof Expr.Literal(Double power, DataType _) && power == 2
              ? Implementation.fast(
                  Kernel.unary((in, out, size) -> Floats.multiply(in, in, out, size)))
              : partialOfTwo(call, MathFunctions::power);
      case IS_NAN -> Implementation.fast(Floats.test(Double::isNaN));
      case IS_FINITE -> Implementation.fast(Floats.test(Double::isFinite));
      case IS_INFINITE -> Implementation.fast(Floats.test(Double::isInfinite));
      case WIDTH_BUCKET ->
          Implementation.boxed(
              args -> bucket(args.real(0), args.real(1), args.real(2), args.integer(3)));
      case PI -> Implementation.boxed(_ -> Math.PI);
      case RANDOM -> Implementation.fast(MathFunctions::random);
      default -> throw Errors.unexpected(call);
    };
  }

  private static Implementation total(DoubleUnaryOperator function) {
    return Implementation.fast(Floats.map(function));
  }

  private static Implementation partial(Expr.Call call, DoubleUnaryOperator function) {
    return partial(call, Floats.map(function), args -> function.applyAsDouble(args.real(0)));
  }

  private static Implementation partialOfTwo(Expr.Call call, DoubleBinaryOperator function) {
    return partial(
        call, Floats.combine(function), args -> function.applyAsDouble(args.real(0), args.real(1)));
  }

  /// The function by row serves only to name the values that are outside the domain.
  private static Implementation partial(Expr.Call call, Kernel kernel, RowFunction byRow) {
    return Implementation.of(
        kernel,
        args -> {
          try {
            return byRow.apply(args);
          } catch (ArithmeticException outside) {
            throw Errors.arithmetic(args.describe(call) + " is not defined");
          }
        });
  }

  private static double within(boolean domain, double value) {
    if (!domain) {
      throw new ArithmeticException();
    }
    return value;
  }

  private static double positive(double value) {
    return within(!(value <= 0), value);
  }

  private static double unit(double value) {
    return within(!(Math.abs(value) > 1), value);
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

  private static long bucket(double value, double low, double high, long count) {
    if (count <= 0 || low == high || Double.isNaN(value) || !Double.isFinite(high - low)) {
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
