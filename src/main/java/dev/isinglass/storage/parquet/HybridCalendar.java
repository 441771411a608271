package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.storage.file.MalformedFileException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/// The calendar of `java.util`, in which Spark 2 and Hive count: Julian before 15 October 1582, and
/// without local mean times before 1900. A day or instant is converted to the one that has the same
/// spelling in SQL's calendar, which is what its writer meant.
///
/// @param zone the writer's time zone
record HybridCalendar(String zone) {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_DAY_OF_SHARED_ZONES = LocalDate.of(1900, 1, 1).toEpochDay();
  private static final long SECONDS_PER_DAY = 86_400;

  /// The least stored value of a DATE or timestamp that needs no conversion.
  static long agreesFrom(DataType type) {
    return type.kind() == Kind.DATE
        ? FIRST_GREGORIAN_DAY
        : FIRST_DAY_OF_SHARED_ZONES * unitsPerDay(type);
  }

  /// Whether a bound holds for the converted values too. Conversion does not keep the order, and
  /// may carry a timestamp a few hours past [#agreesFrom].
  static boolean isSafeBound(DataType type, long stored) {
    return stored >= agreesFrom(type) + unitsPerDay(type);
  }

  /// @throws ArithmeticException if the result is beyond the type
  long convert(DataType type, long stored) {
    boolean date = type.kind() == Kind.DATE;
    ZoneId place = date ? ZoneId.of("UTC") : place();
    long unitsPerMilli = type.unitsPerSecond() / 1_000;
    Calendar old = new GregorianCalendar(TimeZone.getTimeZone(place));
    old.setTimeInMillis(
        date ? stored * SECONDS_PER_DAY * 1_000 : Math.floorDiv(stored, unitsPerMilli));
    int year = old.get(Calendar.YEAR);
    // Days are added, since 29 February 1500 is only in the old calendar.
    LocalDate day =
        LocalDate.of(
                old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                old.get(Calendar.MONTH) + 1,
                1)
            .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1);
    if (date) {
      return Math.toIntExact(day.toEpochDay());
    }
    LocalTime time =
        LocalTime.of(
            old.get(Calendar.HOUR_OF_DAY), old.get(Calendar.MINUTE), old.get(Calendar.SECOND));
    return Math.addExact(
        Values.unbox(type, ZonedDateTime.of(day, time, place).toInstant()),
        Math.floorMod(stored, type.unitsPerSecond()));
  }

  private ZoneId place() {
    try {
      return ZoneId.of(zone, ZoneId.SHORT_IDS);
    } catch (DateTimeException unknown) {
      throw new MalformedFileException(
          "it has timestamps before 1900 in the unknown time zone " + zone, unknown);
    }
  }

  private static long unitsPerDay(DataType type) {
    return type.kind() == Kind.DATE ? 1 : SECONDS_PER_DAY * type.unitsPerSecond();
  }
}
