package dev.isinglass.expr.time;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.number.Integers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.Period;
import java.util.function.LongBinaryOperator;

/// Arithmetic on dates, times, timestamps and intervals, by their stored integers.
public final class TimeArithmetic {
  static final long SECONDS_PER_DAY = 86_400;
  private static final long NANOS_PER_DAY = TimeField.DAY.nanos();

  private TimeArithmetic() {}

  public static Implementation of(Builtin operator, Expr.Call call) {
    DataType left = call.args().getFirst().type();
    DataType right = call.args().getLast().type();
    if (operator == Builtin.NEGATE) {
      return Implementation.fast(Integers.map(Math::negateExact));
    }
    if (operator == Builtin.MULTIPLY || operator == Builtin.DIVIDE) {
      int interval = left.kind().isNumeric() ? 1 : 0;
      boolean whole =
          operator == Builtin.MULTIPLY
              && call.type().kind() == Kind.INTERVAL
              && call.args().get(1 - interval).type().kind().isInteger();
      return Implementation.of(
          whole ? Integers.combine(Math::multiplyExact) : null,
          args -> scale(operator, call.type(), args.get(interval), args.get(1 - interval)));
    }
    if (operator == Builtin.ADD && rank(right) > rank(left)) {
      LongBinaryOperator shift = shift(right, left, false);
      return Implementation.fast(Integers.combine((step, time) -> shift.applyAsLong(time, step)));
    }
    return Implementation.fast(Integers.combine(shift(left, right, operator == Builtin.SUBTRACT)));
  }

  public static long unitsPerDay(DataType type) {
    return type.kind() == Kind.DATE ? 1 : SECONDS_PER_DAY * type.unitsPerSecond();
  }

  /// Of two operands, the one with the higher rank is moved by the other.
  private static int rank(DataType type) {
    return Types.isPointInTime(type.kind()) ? 2 : type.kind() == Kind.TIME ? 1 : 0;
  }

  private static LongBinaryOperator shift(DataType moved, DataType step, boolean subtract) {
    long sign = subtract ? -1 : 1;
    if (moved.kind().isTimestamp() && step.kind() == Kind.INTERVAL_MONTHS) {
      long day = unitsPerDay(moved);
      return (time, months) -> {
        long from = Math.floorDiv(time, day);
        long to = LocalDate.ofEpochDay(from).plusMonths(sign * months).toEpochDay();
        return Math.addExact(time, Math.multiplyExact(to - from, day));
      };
    }
    if (moved.kind() == Kind.TIME && step.kind() == Kind.INTERVAL) {
      long day = unitsPerDay(step);
      return (time, length) ->
          Math.floorMod(time + sign * (length % day) * (NANOS_PER_DAY / day), NANOS_PER_DAY);
    }
    if (moved.kind() == Kind.DATE && step.kind() == Kind.TIME) {
      long day = unitsPerDay(DataType.TIMESTAMP);
      return (date, time) -> Math.addExact(Math.multiplyExact(date, day), time / 1000);
    }
    return subtract ? Math::subtractExact : Math::addExact;
  }

  /// Rounds to the nearest unit; months, which have no smaller one, must come out whole.
  private static Object scale(Builtin operator, DataType type, Object interval, Object number) {
    if (number instanceof Double real && !Double.isFinite(real)) {
      throw new ArithmeticException();
    }
    BigDecimal length = BigDecimal.valueOf(Values.unbox(type, interval));
    BigDecimal factor = new BigDecimal(number.toString());
    if (operator == Builtin.DIVIDE && factor.signum() == 0) {
      throw Errors.divisionByZero();
    }
    BigDecimal exact =
        operator == Builtin.DIVIDE
            ? length.divide(factor, MathContext.DECIMAL128)
            : length.multiply(factor);
    BigDecimal whole = exact.setScale(0, RoundingMode.HALF_EVEN);
    if (type.kind() == Kind.INTERVAL) {
      return Values.box(type, whole.longValueExact());
    }
    if (whole.compareTo(exact) != 0) {
      throw Errors.arithmetic("An interval of months cannot hold a fraction of a month");
    }
    return Period.ofMonths(whole.intValueExact());
  }
}
