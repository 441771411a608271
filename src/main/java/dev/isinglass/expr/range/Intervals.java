package dev.isinglass.expr.range;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Intervals of the engine's types.
///
/// Nested types and lengths of time have no ordered range. Their intervals are "opaque": unbounded
/// VARBINARY ranges that say only whether there may be a value, and whether there may be a NULL.
public final class Intervals {
  private static final SqlType OPAQUE = SqlType.VARBINARY;

  private Intervals() {}

  /// The SDK's name for a type, if it has one.
  public static Optional<SqlType> sqlType(DataType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case BOOLEAN -> SqlType.BOOLEAN;
          case TINYINT -> SqlType.TINYINT;
          case SMALLINT -> SqlType.SMALLINT;
          case INTEGER -> SqlType.INTEGER;
          case BIGINT -> SqlType.BIGINT;
          case REAL -> SqlType.REAL;
          case DOUBLE -> SqlType.DOUBLE;
          case DECIMAL -> SqlType.DECIMAL;
          case DATE -> SqlType.DATE;
          case TIME -> SqlType.TIME;
          case TIMESTAMP -> SqlType.TIMESTAMP;
          case TIMESTAMP_TZ -> SqlType.TIMESTAMP_TZ;
          case VARCHAR -> SqlType.VARCHAR;
          case VARBINARY -> SqlType.VARBINARY;
          case NULL, INTERVAL, INTERVAL_MONTHS, LIST, MAP, STRUCT -> null;
        });
  }

  /// Whether the type's intervals have ends that mean something.
  public static boolean isOrdered(DataType type) {
    return sqlType(type).isPresent();
  }

  /// Every value of the type, NULL and NaN.
  public static Interval open(DataType type) {
    return type.kind() == Kind.NULL ? onlyNull(type) : Interval.all(carrier(type));
  }

  /// Exactly the constant.
  public static Interval point(Expr.Literal literal) {
    if (literal.value() == null) {
      return onlyNull(literal.type());
    }
    return isOrdered(literal.type())
        ? Interval.point(carrier(literal.type()), literal.value())
        : open(literal.type()).values();
  }

  public static Interval onlyNull(DataType type) {
    return Interval.onlyNull(carrier(type));
  }

  public static Interval empty(DataType type) {
    return Interval.empty(carrier(type));
  }

  /// The range of `values` with the NULL and NaN of `flags`.
  public static Interval withFlagsOf(Interval values, Interval flags) {
    return values.withNull(flags.mayBeNull()).withNaN(flags.mayBeNaN());
  }

  /// `x`, and NULL as well if `possible`.
  public static Interval orNull(Interval x, boolean possible) {
    return possible ? x.withNull(true) : x;
  }

  /// Whether there may be anything but NULL.
  public static boolean mayBeNonNull(Interval x) {
    return x.hasValues() || x.mayBeNaN();
  }

  public static Interval intersection(Interval x, Interval other) {
    return x.intersect(other).orElse(Interval.empty(x.type()));
  }

  /// Moves the ends outward to values that the type can tell apart: 32-bit floats, a decimal's
  /// scale, microseconds. An end beyond a decimal's precision becomes unbounded.
  public static Interval roundOutward(Interval x, DataType type) {
    if (!x.hasValues()) {
      return x;
    }
    Interval rounded =
        switch (type.kind()) {
          case REAL -> x.castTo(SqlType.REAL);
          case DECIMAL ->
              Interval.of(
                  SqlType.DECIMAL,
                  toScale(x.low(), type, RoundingMode.FLOOR),
                  toScale(x.high(), type, RoundingMode.CEILING));
          case TIMESTAMP, TIMESTAMP_TZ -> TemporalRanges.convert(x, type);
          default -> x;
        };
    return withFlagsOf(rounded, x);
  }

  /// What an operation of this type gives when its exact results are `x`. An overflow counts as
  /// NULL; see [Bounds].
  public static Interval result(Interval x, DataType type) {
    Interval rounded = roundOutward(x, type);
    if (!rounded.hasValues()) {
      return rounded;
    }
    if (type.kind() == Kind.DECIMAL) {
      return orNull(rounded, rounded.low() == null || rounded.high() == null);
    }
    if (type.kind().isInteger() && !open(type).encloses(rounded)) {
      return rounded
          .withNull(true)
          .intersect(open(type))
          .filter(Interval::hasValues)
          .orElse(open(type));
    }
    return rounded;
  }

  private static SqlType carrier(DataType type) {
    return sqlType(type).orElse(type.kind() == Kind.NULL ? SqlType.BOOLEAN : OPAQUE);
  }

  private static @Nullable BigDecimal toScale(
      @Nullable Object end, DataType type, RoundingMode mode) {
    BigDecimal limit = BigDecimal.ONE.scaleByPowerOfTen(type.precision() - type.scale());
    if (!(end instanceof BigDecimal value) || value.abs().compareTo(limit) >= 0) {
      return null;
    }
    // A hook may answer 1e-999999999, which rounds as any other tiny value does, but takes minutes.
    BigDecimal tiny = BigDecimal.valueOf(value.signum(), type.scale() + 1);
    BigDecimal rounded =
        (value.abs().compareTo(tiny.abs()) < 0 ? tiny : value).setScale(type.scale(), mode);
    return rounded.abs().compareTo(limit) < 0 ? rounded : null;
  }
}
