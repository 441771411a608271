package dev.isinglass.expr.range;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// Interval rules for arithmetic and rounding on integers, floats and decimals.
public final class NumberRanges {
  private static final Interval ZERO = Interval.point(0L);
  private static final Interval ONE = Interval.point(1L);
  private static final Interval SIGNS = Interval.of(-1L, 1L, false);
  private static final BigDecimal HALF = new BigDecimal("0.5");
  private static final int MOST_DIGITS = 38;

  /// Rounding a float to some digits scales, rounds and scales back: a few roundings in all.
  private static final double SCALING_ERROR = 0x1p-48;

  private NumberRanges() {}

  /// `ADD` to `NEGATE`, of numbers.
  public static @Nullable BoundsRule operator(Builtin operator, Expr.Call call) {
    return typed(
        call,
        switch (operator) {
          case ADD -> args -> checked(args[0].add(args[1]));
          case SUBTRACT -> args -> checked(args[0].subtract(args[1]));
          case MULTIPLY ->
              isSquare(call)
                  ? args -> withSignOf(ONE, checked(args[0].multiply(args[1])))
                  : args -> checked(args[0].multiply(args[1]));
          case DIVIDE -> args -> quotient(args[0], args[1]);
          case MODULO -> args -> remainder(args[0], args[1]);
          case NEGATE -> args -> checked(args[0].negate());
          default -> throw new IllegalArgumentException(operator + " is no arithmetic operator");
        });
  }

  /// `div`
  public static @Nullable BoundsRule wholeQuotient(Expr.Call call) {
    return typed(
        call, args -> whole(quotient(args[0], args[1]), RoundingMode.DOWN, RoundingMode.DOWN));
  }

  /// The part of `product` that has the sign of `factor`, for a product of that and a square.
  public static Interval withSignOf(Interval factor, Interval product) {
    if (!factor.hasValues() || !product.hasValues()) {
      return product;
    }
    Interval signs =
        Interval.of(
            product.type(),
            factor.lessThan(ZERO).mayBeTrue() ? null : 0L,
            factor.greaterThan(ZERO).mayBeTrue() ? null : 0L);
    return Intervals.withFlagsOf(Intervals.intersection(product, signs), product);
  }

  private static boolean isSquare(Expr.Call product) {
    return product.args().get(0).equals(product.args().get(1)) && !Exprs.isVolatile(product);
  }

  public static @Nullable BoundsRule abs(Expr.Call call) {
    return typed(call, args -> checked(args[0].abs()));
  }

  public static @Nullable BoundsRule sign(Expr.Call call) {
    return typed(call, args -> signs(args[0]));
  }

  public static @Nullable BoundsRule round(Expr.Call call) {
    return typed(
        call, call.args().size() == 1 ? args -> nearest(args[0]) : toDigits(call.args().get(1)));
  }

  /// `floor`, `ceil` and `trunc`.
  public static @Nullable BoundsRule rounding(Expr.Call call, RoundingMode mode) {
    return typed(
        call,
        call.args().size() == 1
            ? args -> whole(args[0], mode, mode)
            : toDigits(call.args().get(1)));
  }

  public static boolean allNumeric(Expr.Call call) {
    return call.type().kind().isNumeric()
        && call.args().stream().allMatch(arg -> arg.type().kind().isNumeric());
  }

  /// Fits exact results to the call's type; null unless it takes and gives numbers.
  private static @Nullable BoundsRule typed(Expr.Call call, @Nullable BoundsRule exact) {
    if (exact == null || !allNumeric(call)) {
      return null;
    }
    DataType type = call.type();
    SqlType carrier = Intervals.open(type).type();
    return args -> Intervals.result(exact.apply(args).castTo(carrier), type);
  }

  /// Integer intervals stop at the ends of BIGINT, so a result that reaches one may have
  /// overflowed.
  public static Interval checked(Interval x) {
    boolean saturated =
        x.type() == SqlType.BIGINT
            && x.hasValues()
            && (x.lowLong() == Long.MIN_VALUE || x.highLong() == Long.MAX_VALUE);
    return Intervals.orNull(x, saturated);
  }

  /// An integer quotient is no larger than its dividend, whatever the divisor.
  private static Interval quotient(Interval dividend, Interval divisor) {
    Interval values = dividend.divide(divisor);
    if (values.type() == SqlType.BIGINT) {
      values = Intervals.intersection(values, dividend.hull(dividend.negate()).withNull(true));
    }
    return Intervals.orNull(checked(values), failsAsDivisor(divisor));
  }

  private static boolean failsAsDivisor(Interval divisor) {
    return divisor.type() != SqlType.DOUBLE && divisor.equalTo(ZERO).mayBeTrue();
  }

  /// A remainder has its dividend's sign, and is no larger than either operand.
  private static Interval remainder(Interval dividend, Interval divisor) {
    if (!dividend.hasValues() || !divisor.hasValues()) {
      return Interval.all(dividend.type());
    }
    Interval values = withinOnePeriod(dividend, divisor);
    if (values == null) {
      values = Intervals.intersection(dividend.values().hull(ZERO), divisor.hull(divisor.negate()));
    }
    boolean mayBeNaN =
        dividend.type() == SqlType.DOUBLE
            && (dividend.mayBeNaN()
                || divisor.mayBeNaN()
                || MathRanges.isInfinite(dividend).mayBeTrue()
                || divisor.contains(0.0));
    return values
        .withNull(dividend.mayBeNull() || divisor.mayBeNull() || failsAsDivisor(divisor))
        .withNaN(mayBeNaN);
  }

  /// The remainders by a constant, if they rise all the way from the least dividend to the
  /// greatest.
  private static @Nullable Interval withinOnePeriod(Interval dividend, Interval divisor) {
    if (!divisor.isPoint()
        || !(dividend.highDouble() - dividend.lowDouble() < divisor.abs().lowDouble())) {
      return null;
    }
    if (dividend.type() == SqlType.BIGINT) {
      long first = dividend.lowLong() % divisor.lowLong();
      long last = dividend.highLong() % divisor.lowLong();
      return first <= last ? Interval.of(first, last) : null;
    }
    double first = dividend.lowDouble() % divisor.lowDouble();
    double last = dividend.highDouble() % divisor.lowDouble();
    return dividend.type() == SqlType.DOUBLE && first <= last ? Interval.of(first, last) : null;
  }

  private static Interval signs(Interval x) {
    if (!x.hasValues()) {
      return x;
    }
    long low = x.lessThan(ZERO).mayBeTrue() ? -1 : x.atMost(ZERO).mayBeTrue() ? 0 : 1;
    long high = x.greaterThan(ZERO).mayBeTrue() ? 1 : x.atLeast(ZERO).mayBeTrue() ? 0 : -1;
    Interval signs = x.mayBeNaN() ? SIGNS : Interval.of(low, high);
    return Intervals.withFlagsOf(signs.castTo(x.type()), x);
  }

  /// Holds whichever way ties are broken.
  private static Interval nearest(Interval x) {
    if (x.type() == SqlType.BIGINT || !x.hasValues()) {
      return x;
    }
    Interval halves = Interval.of(SqlType.DECIMAL, HALF.negate(), HALF).values();
    return whole(x.add(halves), RoundingMode.CEILING, RoundingMode.FLOOR);
  }

  private static Interval whole(Interval x, RoundingMode low, RoundingMode high) {
    if (x.type() == SqlType.BIGINT || !x.hasValues()) {
      return x;
    }
    return Intervals.withFlagsOf(
        Interval.of(x.type(), whole(x.low(), low), whole(x.high(), high)), x);
  }

  private static @Nullable Object whole(@Nullable Object end, RoundingMode mode) {
    if (end instanceof Double value) {
      boolean down = mode == RoundingMode.FLOOR || (mode == RoundingMode.DOWN && value > 0);
      return down ? Math.floor(value) : Math.ceil(value);
    }
    return end instanceof BigDecimal value ? value.setScale(0, mode) : null;
  }

  /// Rounding or truncating moves a value by less than one unit of the last digit kept.
  private static @Nullable BoundsRule toDigits(Expr digits) {
    if (!(digits instanceof Expr.Literal(Long count, _))
        || count < -MOST_DIGITS
        || count > MOST_DIGITS) {
      return null;
    }
    BigDecimal unit = BigDecimal.ONE.scaleByPowerOfTen(-count.intValue());
    Interval slack = Interval.of(SqlType.DECIMAL, unit.negate(), unit).values();
    return args -> {
      Interval moved = args[0].add(slack);
      return moved.type() == SqlType.DOUBLE
          ? moved.widen(0, SCALING_ERROR)
          : checked(moved.castTo(args[0].type()));
    };
  }
}
