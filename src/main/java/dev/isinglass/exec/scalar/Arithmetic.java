package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The arithmetic operators and rounding, for every numeric type.
final class Arithmetic {
  /// Past this many digits, on either side of the point, rounding has nothing left to change.
  private static final int FARTHEST_DIGIT = 400;

  private Arithmetic() {}

  static Implementation of(Expr.Call call) {
    if (!call.args().stream().allMatch(arg -> arg.type().kind().isNumeric())) {
      return TimeArithmetic.of(call);
    }
    Kind kind = call.type().kind();
    if (kind.isFloat()) {
      return Implementation.fast(floats(call));
    }
    return Implementation.of(
        kind == Kind.DECIMAL ? decimals(call) : integers(call), args -> exactly(call, args));
  }

  private static @Nullable Kernel integers(Expr.Call call) {
    return switch (call.function()) {
      case NEGATE -> Integers.map(Math::negateExact);
      case ABS -> Integers.map(Math::absExact);
      case SIGN -> Integers.map(Long::signum);
      case FLOOR, CEIL, ROUND, TRUNC -> call.args().size() == 1 ? Integers.map(x -> x) : null;
      case BITWISE_AND -> Integers.combine((a, b) -> a & b);
      case BITWISE_OR -> Integers.combine((a, b) -> a | b);
      case BITWISE_XOR -> Integers.combine((a, b) -> a ^ b);
      case GCD, LCM -> null;
      default -> Integers.arithmetic(call.function(), call.type());
    };
  }

  private static @Nullable Kernel decimals(Expr.Call call) {
    List<Expr> args = call.args();
    boolean rescales =
        call.function() == Builtin.ROUND
            && (args.size() == 1
                || (args.get(1) instanceof Expr.Literal(Long digits, DataType _)
                    && digits == call.type().scale()));
    if (rescales) {
      return Decimals.rescale(args.getFirst().type(), call.type());
    }
    boolean inLongs =
        args.size() == 1
            && args.getFirst().type().layout() == Layout.INT64
            && call.type().layout() == Layout.INT64;
    if (!inLongs) {
      return Decimals.arithmetic(call);
    }
    long unit = Int128.powerOfTen(args.getFirst().type().scale());
    return switch (call.function()) {
      case FLOOR -> Integers.map(unscaled -> Math.floorDiv(unscaled, unit));
      case CEIL -> Integers.map(unscaled -> Math.ceilDiv(unscaled, unit));
      case TRUNC -> Integers.map(unscaled -> unscaled / unit);
      default -> integers(call);
    };
  }

  private static Kernel floats(Expr.Call call) {
    boolean real = call.type().kind() == Kind.REAL;
    boolean whole = call.args().size() == 1;
    return switch (call.function()) {
      case NEGATE -> real ? Floats.map(x -> -x) : Kernel.unary(Floats::negate);
      case ABS -> real ? Floats.map(Math::abs) : Kernel.unary(Floats::abs);
      case SIGN -> Floats.map(x -> Math.signum(x) + 0.0);
      case FLOOR -> real ? Floats.map(Math::floor) : Kernel.unary(Floats::floor);
      case CEIL -> Floats.map(Math::ceil);
      case ROUND -> whole ? Floats.map(Math::rint) : toDigits(0.5);
      case TRUNC -> whole ? Floats.map(x -> toWhole(x, 1)) : toDigits(1);
      default -> Floats.arithmetic(call.function(), call.type());
    };
  }

  /// @param threshold the fraction from which a value goes away from zero
  private static double toWhole(double value, double threshold) {
    double size = Math.abs(value);
    double below = Math.floor(size);
    return Math.copySign(size - below >= threshold ? below + 1 : below, value);
  }

  private static Kernel toDigits(double threshold) {
    return (args, out, size) -> {
      long digits = 0;
      double power = 1;
      for (int row = 0; row < size; row++) {
        if (digits != args[1].values().getLong(row)) {
          digits = args[1].values().getLong(row);
          power = Math.pow(10, Math.abs((double) digits));
        }
        double value = Floats.get(args[0], row);
        double scaled = digits < 0 ? value / power : value * power;
        double whole = toWhole(scaled, threshold);
        double rounded = digits >= 0 ? whole / power : whole == 0 ? whole : whole * power;
        // From 2^52 on nothing is left to round, and scaling back would only add an error.
        Floats.set(out, row, Math.abs(scaled) < 0x1p52 ? rounded : value);
      }
      return true;
    };
  }

  private static BigDecimal exactly(Expr.Call call, Arguments args) {
    BigDecimal a = args.decimal(0);
    RoundingMode quotient =
        call.type().kind() == Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    return switch (call.function()) {
      case ADD -> a.add(args.decimal(1));
      case SUBTRACT -> a.subtract(args.decimal(1));
      case MULTIPLY -> a.multiply(args.decimal(1));
      case DIVIDE -> a.divide(divisor(args), call.type().scale(), quotient);
      case DIV -> a.divide(divisor(args), 0, RoundingMode.DOWN);
      case MODULO -> a.remainder(divisor(args));
      case NEGATE -> a.negate();
      case ABS -> a.abs();
      case SIGN -> BigDecimal.valueOf(a.signum());
      case FLOOR -> a.setScale(0, RoundingMode.FLOOR);
      case CEIL -> a.setScale(0, RoundingMode.CEILING);
      case ROUND -> a.setScale(digits(args), RoundingMode.HALF_UP);
      case TRUNC -> a.setScale(digits(args), RoundingMode.DOWN);
      case GCD -> gcd(args);
      case LCM ->
          a.signum() == 0 ? a : a.multiply(args.decimal(1)).abs().divideToIntegralValue(gcd(args));
      default -> throw Errors.unexpected(call);
    };
  }

  private static BigDecimal divisor(Arguments args) {
    if (args.decimal(1).signum() == 0) {
      throw Errors.divisionByZero();
    }
    return args.decimal(1);
  }

  private static int digits(Arguments args) {
    return Math.clamp(args.integer(1, 0), -FARTHEST_DIGIT, FARTHEST_DIGIT);
  }

  private static BigDecimal gcd(Arguments args) {
    return new BigDecimal(args.decimal(0).toBigInteger().gcd(args.decimal(1).toBigInteger()));
  }
}
