package dev.isinglass.storage.array.table;

import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/// The calendars of CF times.
enum Calendar {
  /// Julian before 1582-10-15, and Gregorian from then on.
  STANDARD(0),
  PROLEPTIC_GREGORIAN(0),
  JULIAN(0),
  NO_LEAP(365),
  ALL_LEAP(366),
  DAYS_360(360);

  /// From the Julian calendar's 0000-03-01 to 1970-01-01.
  private static final long JULIAN_DAYS_TO_1970 = 719_470;

  private final int daysInYear;

  Calendar(int daysInYear) {
    this.daysInYear = daysInYear;
  }

  static Optional<Calendar> named(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "", "standard", "gregorian" -> STANDARD;
          case "proleptic_gregorian" -> PROLEPTIC_GREGORIAN;
          case "julian" -> JULIAN;
          case "noleap", "no_leap", "365_day" -> NO_LEAP;
          case "all_leap", "366_day" -> ALL_LEAP;
          case "360_day" -> DAYS_360;
          default -> null;
        });
  }

  /// Whether its days are the Earth's, so that its times are timestamps.
  boolean isReal() {
    return daysInYear == 0;
  }

  /// The days since this calendar's 1970-01-01, or for a real one the Gregorian calendar's. Empty
  /// if it has no such date.
  OptionalLong day(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1) {
      return OptionalLong.empty();
    }
    if (!isReal()) {
      return day > daysIn(month)
          ? OptionalLong.empty()
          : OptionalLong.of(
              (year - 1970L) * daysInYear
                  + IntStream.range(1, month).map(this::daysIn).sum()
                  + day
                  - 1);
    }
    long date = year * 10_000L + month * 100L + day;
    if (this == PROLEPTIC_GREGORIAN || (this == STANDARD && date >= 1582_10_15)) {
      return day > java.time.YearMonth.of(year, month).lengthOfMonth()
          ? OptionalLong.empty()
          : OptionalLong.of(LocalDate.of(year, month, day).toEpochDay());
    }
    // These calendars go from the year -1 to the year 1.
    long counted = year < 0 ? year + 1 : year;
    if (year == 0
        || day > java.time.Month.of(month).length(counted % 4 == 0)
        || (this == STANDARD && date > 1582_10_04)) {
      return OptionalLong.empty();
    }
    long fromMarch = month > 2 ? counted : counted - 1;
    long inYear = (153L * ((month + 9) % 12) + 2) / 5 + day - 1;
    return OptionalLong.of(
        365 * fromMarch + Math.floorDiv(fromMarch, 4) + inYear - JULIAN_DAYS_TO_1970);
  }

  /// The parts of a date in a calendar that is not real.
  enum Part {
    YEAR,
    MONTH,
    DAY
  }

  /// The inverse of [#day].
  int part(Part part, long day) {
    int month = 1;
    int rest = Math.floorMod(day, daysInYear);
    for (; rest >= daysIn(month); month++) {
      rest -= daysIn(month);
    }
    return switch (part) {
      case YEAR -> (int) (1970 + Math.floorDiv(day, daysInYear));
      case MONTH -> month;
      case DAY -> rest + 1;
    };
  }

  private int daysIn(int month) {
    return this == DAYS_360 ? 30 : java.time.Month.of(month).length(this == ALL_LEAP);
  }
}
