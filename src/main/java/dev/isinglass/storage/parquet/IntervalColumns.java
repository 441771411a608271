package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.parquet.Leaf.Conversion;
import dev.isinglass.storage.parquet.Leaf.Reading;
import java.util.Map;
import java.util.Optional;

/// How SQL intervals are kept in Parquet, whose own interval type has neither a sign nor
/// microseconds: as plain integers, with their unit in the footer's key-value metadata.
public final class IntervalColumns {
  static final String KEY_PREFIX = "isinglass.interval.";
  private static final Map<String, DataType> UNITS =
      Map.of(
          "microseconds", DataType.INTERVAL,
          "nanoseconds", DataType.INTERVAL_NANOS,
          "months", DataType.INTERVAL_MONTHS);

  /// Microseconds in the units that only other writers use.
  private static final Map<String, Long> COARSE_UNITS =
      Map.of("seconds", 1_000_000L, "milliseconds", 1_000L);

  private IntervalColumns() {}

  /// The metadata key for the primitive column at an index.
  public static String key(int leaf) {
    return KEY_PREFIX + leaf;
  }

  /// The metadata value for a type; empty if it is no interval.
  public static Optional<String> unit(DataType type) {
    return UNITS.keySet().stream().filter(unit -> type.equals(UNITS.get(unit))).findFirst();
  }

  /// How integers of a unit are read; empty if the unit is not known.
  static Optional<Reading> reading(String unit) {
    Long micros = COARSE_UNITS.get(unit);
    return micros == null
        ? Optional.ofNullable(UNITS.get(unit)).map(type -> new Reading(type, Conversion.COPY))
        : Optional.of(new Reading(DataType.INTERVAL, Conversion.SCALED_INT64, micros));
  }
}
