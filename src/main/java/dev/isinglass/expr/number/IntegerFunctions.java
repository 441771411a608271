package dev.isinglass.expr.number;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.ArithmeticRules;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.range.BoundsRule;
import dev.isinglass.expr.range.NumberRanges;
import dev.isinglass.sdk.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Whole quotients, divisors and bits.
public final class IntegerFunctions {
  private static final TypeRule INTEGERS = arity(2, ArithmeticRules::integers);
  private static final TypeRule SHIFT =
      fixed(INTEGER, INTEGER, BIGINT).or(fixed(BIGINT, BIGINT, BIGINT));

  public static final BuiltinFunction BITWISE_AND =
      function("bitand(a, b)", "The bits set in both.", INTEGERS)
          .neverFails()
          .cost(Cost.CHEAP)
          .kernel(Integers.combine((a, b) -> a & b));

  public static final BuiltinFunction BITWISE_OR =
      function("bitor(a, b)", "The bits set in either.", INTEGERS)
          .neverFails()
          .cost(Cost.CHEAP)
          .kernel(Integers.combine((a, b) -> a | b));

  /// Bits that leave the type are lost.
  public static final BuiltinFunction SHIFT_LEFT =
      function("shift_left(a, bits)", "a << bits.", SHIFT)
          .boundsFor(call -> shifted(call, true))
          .runs(call -> shift(call.type(), (value, bits) -> value << bits));

  public static final BuiltinFunction SHIFT_RIGHT =
      function("shift_right(a, bits)", "a >> bits.", SHIFT)
          .boundsFor(call -> shifted(call, false))
          .runs(call -> shift(call.type(), (value, bits) -> value >> bits));

  public static final List<BuiltinFunction> ALL =
      List.of(
          BITWISE_AND,
          BITWISE_OR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          function("bitxor(a, b)", "The bits set in just one.", INTEGERS)
              .neverFails()
              .cost(Cost.CHEAP)
              .kernel(Integers.combine((a, b) -> a ^ b)),
          function(
                  "div(a, b)",
                  "The truncated quotient.",
                  INTEGERS.or(arity(2, ArithmeticRules::wholeQuotient)))
              .cost(Cost.MODERATE)
              .boundsFor(NumberRanges::wholeQuotient)
              .runs(call -> quotient(call.type())),
          function("gcd(a, b)", "The greatest common divisor.", INTEGERS)
              .byRow(IntegerFunctions::gcd),
          function("lcm(a, b)", "The least common multiple.", INTEGERS)
              .byRow(IntegerFunctions::lcm));

  private IntegerFunctions() {}

  private static Implementation quotient(DataType type) {
    return Implementation.of(
        type.kind().isInteger() ? Integers.arithmetic(Builtin.DIVIDE, type) : null,
        args -> args.decimal(0).divide(Arithmetic.divisor(args), 0, RoundingMode.DOWN));
  }

  private static Implementation shift(DataType type, LongBinaryOperator operator) {
    boolean narrow = type.kind() == Kind.INTEGER;
    return Implementation.boxed(
        args -> {
          long bits = args.integer(1);
          if (bits < 0 || bits >= (narrow ? Integer.SIZE : Long.SIZE)) {
            throw Errors.arithmetic(
                "Cannot shift a value of type " + type + " by " + bits + " bits");
          }
          long shifted = operator.applyAsLong(args.integer(0), bits);
          return narrow ? (long) (int) shifted : shifted;
        });
  }

  /// A shift by a constant keeps the order, as long as no bit leaves on the left.
  private static @Nullable BoundsRule shifted(Expr.Call call, boolean left) {
    long largest = Types.largest(call.type());
    if (!(call.args().get(1) instanceof Expr.Literal(Long bits, _))
        || bits < 0
        || bits > Long.bitCount(largest)) {
      return null;
    }
    return args -> {
      Interval x = args[0];
      if (!x.hasValues()) {
        return x;
      }
      if (!left) {
        return Interval.of(x.lowLong() >> bits, x.highLong() >> bits, x.mayBeNull());
      }
      boolean fits = x.lowLong() >= ~largest >> bits && x.highLong() <= largest >> bits;
      return fits
          ? Interval.of(x.lowLong() << bits, x.highLong() << bits, x.mayBeNull())
          : Interval.of(~largest, largest, x.mayBeNull());
    };
  }

  private static BigDecimal lcm(RowArguments args) {
    BigDecimal first = args.decimal(0);
    return first.signum() == 0
        ? first
        : first.multiply(args.decimal(1)).abs().divideToIntegralValue(gcd(args));
  }

  private static BigDecimal gcd(RowArguments args) {
    return new BigDecimal(args.decimal(0).toBigInteger().gcd(args.decimal(1).toBigInteger()));
  }
}
