package dev.isinglass.storage.format;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Builds the intervals that describe stored columns. Of a type that the SDK lacks, an interval
/// tells only whether NULL and other values are possible.
public final class StoredIntervals {
  private StoredIntervals() {}

  /// Nothing is known.
  public static Interval unknown(DataType type) {
    return Interval.all(carrier(type));
  }

  public static Interval empty(DataType type) {
    return Interval.empty(carrier(type));
  }

  public static Interval onlyNull(DataType type) {
    return Interval.onlyNull(carrier(type));
  }

  /// The boxed values from low to high, NULL and NaN. A null end is open. Empty if the ends are
  /// reversed.
  public static Optional<Interval> between(
      DataType type, @Nullable Object low, @Nullable Object high) {
    SqlType sqlType = carrier(type);
    if (sqlType == SqlType.VARBINARY && type.kind() != Kind.VARBINARY) {
      return Optional.of(Interval.all(sqlType));
    }
    return low != null && high != null && sqlType.compare(low, high) > 0
        ? Optional.empty()
        : Optional.of(Interval.of(sqlType, low, high));
  }

  /// One boxed value; null stands for NULL.
  public static Interval point(DataType type, @Nullable Object value) {
    if (value instanceof Double number && number.isNaN()) {
      return empty(type).withNaN(true);
    }
    return value == null
        ? onlyNull(type)
        : between(type, value, value).orElseThrow().withNull(false).withNaN(false);
  }

  /// Bytes stand in for the types that the SDK lacks.
  private static SqlType carrier(DataType type) {
    return Intervals.sqlType(type).orElse(SqlType.VARBINARY);
  }
}
