package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions of intervals between types, always outward. */
final class IntervalCasts {
  private static final BigDecimal SMALLEST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal LARGEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private IntervalCasts() {}

  /** The type in which SQL compares or combines two interval types. */
  static SqlType commonType(SqlType a, SqlType b) {
    if (a == b) {
      return a;
    }
    if (!a.isNumeric() || !b.isNumeric()) {
      throw new IllegalArgumentException("Intervals of " + a + " and " + b + " do not mix");
    }
    return a.isFloat() || b.isFloat() ? SqlType.DOUBLE : SqlType.DECIMAL;
  }

  /** Encloses the values of a type that are, or that widen to, a value of the interval. */
  static Interval align(Interval x, SqlType type) {
    if (x.type() == type) {
      return x;
    }
    if (type == SqlType.DOUBLE && x.type().isNumeric()) {
      // Exact numbers have no way to allow NaN, so it goes with NULL.
      return cast(x, type).withNaN(x.mayBeNull());
    }
    boolean fromFloats = commonType(x.type(), type) == x.type() && x.type() == SqlType.DOUBLE;
    if (fromFloats && x.hasValues()) {
      // Many decimals, and many integers above 2^53, widen to the same float.
      double largest = Math.max(Math.abs(x.lowDouble()), Math.abs(x.highDouble()));
      if (type == SqlType.DECIMAL || largest >= 0x1p53) {
        return cast(stepOutward(x, type == SqlType.DECIMAL ? 0 : 0x1p53), type);
      }
    }
    return cast(x, type);
  }

  /** Moves each end of a float range that is at least this large out to the next float. */
  static Interval stepOutward(Interval x, double magnitude) {
    double low = x.lowDouble();
    double high = x.highDouble();
    return Interval.of(
        Math.abs(low) >= magnitude ? Math.nextDown(low) : low,
        Math.abs(high) >= magnitude ? Math.nextUp(high) : high,
        x.mayBeNull(),
        x.mayBeNaN());
  }

  static Interval cast(Interval x, SqlType target) {
    SqlType source = x.type();
    if (source == target) {
      return x;
    }
    boolean numeric = source.isNumeric() && target.isNumeric();
    if (!x.hasValues() && (numeric || !x.mayBeNaN())) {
      return Interval.empty(target).withNull(x.mayBeNull()).withNaN(x.mayBeNaN());
    }
    return (numeric ? castNumbers(x, target) : castOthers(x, target)).withNull(x.mayBeNull());
  }

  static Interval toDouble(Interval x) {
    return switch (x.type()) {
      case DOUBLE -> x;
      case BIGINT ->
          Interval.of(
              Rounding.toDoubleDown(x.lowLong()),
              Rounding.toDoubleUp(x.highLong()),
              x.mayBeNull(),
              false);
      case DECIMAL ->
          Interval.of(
              x.low() instanceof BigDecimal low ? toDoubleDown(low) : Double.NEGATIVE_INFINITY,
              x.high() instanceof BigDecimal high
                  ? -toDoubleDown(high.negate())
                  : Double.POSITIVE_INFINITY,
              x.mayBeNull(),
              false);
      default -> throw new IllegalStateException("The interval " + x + " is not numeric");
    };
  }

  private static Interval castNumbers(Interval x, SqlType target) {
    if (target == SqlType.DOUBLE) {
      return toDouble(x);
    }
    if (target == SqlType.REAL) {
      return Interval.of(Rounding.toRealDown(x.lowDouble()), -Rounding.toRealDown(-x.highDouble()))
          .withNaN(x.mayBeNaN());
    }
    if (target == SqlType.DECIMAL) {
      return map(x, target, IntervalCasts::toDecimal);
    }
    Interval whole = map(x, SqlType.BIGINT, IntervalCasts::truncate);
    return whole.intersect(Interval.all(target)).filter(Interval::hasValues).orElse(whole);
  }

  private static Interval castOthers(Interval x, SqlType target) {
    if (x.type() == SqlType.DATE && target == SqlType.TIMESTAMP) {
      return map(x, target, end -> end instanceof LocalDate day ? day.atStartOfDay() : null);
    }
    if (x.type() == SqlType.TIMESTAMP && target == SqlType.DATE) {
      return map(x, target, end -> end instanceof LocalDateTime time ? time.toLocalDate() : null);
    }
    return Interval.all(target);
  }

  private static Interval map(Interval x, SqlType target, UnaryOperator<@Nullable Object> end) {
    return Interval.of(target, end.apply(x.low()), end.apply(x.high()));
  }

  private static @Nullable Object toDecimal(@Nullable Object end) {
    if (end instanceof Double value) {
      return Double.isFinite(value) ? new BigDecimal(value) : null;
    }
    return end instanceof Long value ? BigDecimal.valueOf(value) : end;
  }

  private static @Nullable Object truncate(@Nullable Object end) {
    if (end instanceof BigDecimal value) {
      return value.max(SMALLEST_LONG).min(LARGEST_LONG).longValue();
    }
    return end instanceof Number value ? Long.valueOf(value.longValue()) : null;
  }

  private static double toDoubleDown(BigDecimal value) {
    double nearest = value.doubleValue();
    return Double.isFinite(nearest) && new BigDecimal(nearest).compareTo(value) <= 0
        ? nearest
        : Math.nextDown(nearest);
  }
}
