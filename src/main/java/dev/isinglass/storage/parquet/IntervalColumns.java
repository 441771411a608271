package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// How SQL intervals are kept in Parquet, whose own interval type has neither a sign nor
/// microseconds: as plain integers, with their unit in the footer's key-value metadata.
public final class IntervalColumns {
  static final String KEY_PREFIX = "isinglass.interval.";
  private static final Map<String, DataType> UNITS =
      Map.of(
          "microseconds", DataType.INTERVAL,
          "nanoseconds", DataType.INTERVAL_NANOS,
          "months", DataType.INTERVAL_MONTHS);

  private IntervalColumns() {}

  /// The metadata key for the primitive column at an index.
  public static String key(int leaf) {
    return KEY_PREFIX + leaf;
  }

  /// The metadata value for a type; empty if it is no interval.
  public static Optional<String> unit(DataType type) {
    return UNITS.keySet().stream().filter(unit -> type.equals(UNITS.get(unit))).findFirst();
  }

  static Optional<DataType> type(@Nullable String unit) {
    return Optional.ofNullable(unit).map(UNITS::get);
  }
}
