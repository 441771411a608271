package dev.isinglass.storage.array.table;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What `UNIT since DATE` makes of numbers.
///
/// @param epochMicros since 1970 in the calendar, in UTC
record TimeAxis(long unitNanos, long epochMicros, Calendar calendar) {
  static final long MICROS_PER_DAY = 86_400_000_000L;

  private static final Pattern SINCE =
      Pattern.compile(
          """
          (?<unit>[a-z]+) \\s+ since \\s+
          (?<year>[+-]?\\d{1,4}) (?: -?(?<month>\\d\\d?) (?: -?(?<day>\\d\\d?) )? )?
          (?: [t\\s]\\s* (?<hour>\\d\\d?) (?: :(?<minute>\\d\\d?) (?: :(?<second>\\d\\d?(?:\\.\\d{0,20})?) )? )? )?
          \\s* (?: z | utc | gmt )? \\s* (?: (?<sign>[+-]|(?<=\\s)) (?<hours>\\d\\d?) (?: :?(?<minutes>\\d\\d) )? )?
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);
  private static final int LONGEST_UNITS = 100;

  /// Empty for other units, for months and years, whose lengths vary, and for an unknown calendar.
  static Optional<TimeAxis> of(String units, String calendarName) {
    Matcher text = SINCE.matcher(units);
    if (units.length() > LONGEST_UNITS || !text.matches()) {
      return Optional.empty();
    }
    long unit = nanosIn(text.group("unit").toLowerCase(Locale.ROOT));
    Calendar calendar = Calendar.named(calendarName).orElse(null);
    if (unit == 0 || calendar == null) {
      return Optional.empty();
    }
    OptionalLong day =
        calendar.day(field(text, "year", 0), field(text, "month", 1), field(text, "day", 1));
    if (day.isEmpty() || field(text, "hour", 0) > 24 || field(text, "minute", 0) > 59) {
      return Optional.empty();
    }
    long offset = 60L * field(text, "hours", 0) + field(text, "minutes", 0);
    long minutes =
        60L * field(text, "hour", 0)
            + field(text, "minute", 0)
            + ("-".equals(text.group("sign")) ? offset : -offset);
    double seconds = Double.parseDouble(Objects.requireNonNullElse(text.group("second"), "0"));
    long epoch =
        day.getAsLong() * MICROS_PER_DAY + minutes * 60_000_000 + Math.round(seconds * 1e6);
    return Optional.of(new TimeAxis(unit, epoch, calendar));
  }

  /// Whether these are the units of a time or of a duration.
  static boolean countsTime(String units) {
    return nanosIn(units.split("\\s", 2)[0].toLowerCase(Locale.ROOT)) != 0;
  }

  private static int field(Matcher text, String name, int otherwise) {
    String digits = text.group(name);
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  private static long nanosIn(String unit) {
    return switch (unit) {
      case "ns", "nanosecond", "nanoseconds" -> 1;
      case "us", "usec", "microsec", "microsecs", "microsecond", "microseconds" -> 1_000;
      case "ms", "msec", "msecs", "millisec", "millisecs", "millisecond", "milliseconds" ->
          1_000_000;
      case "s", "sec", "secs", "second", "seconds" -> 1_000_000_000L;
      case "min", "mins", "minute", "minutes" -> 60_000_000_000L;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000_000_000L;
      case "d", "day", "days" -> 86_400_000_000_000L;
      case "week", "weeks" -> 604_800_000_000_000L;
      default -> 0;
    };
  }

  /// Since 1970, to the nearest microsecond.
  ///
  /// @throws ArithmeticException if that is over 64 bits
  long micros(long count) {
    long elapsed =
        unitNanos == 1
            ? Math.floorDiv(Math.addExact(count, 500), 1000)
            : Math.multiplyExact(count, unitNanos / 1000);
    return Math.addExact(epochMicros, elapsed);
  }

  /// The whole units are counted exactly, since a double has too few digits for microseconds.
  long micros(double count) {
    double whole = Math.floor(count);
    if (Math.abs(whole) >= 0x1p63) {
      throw new ArithmeticException();
    }
    return Math.addExact(micros((long) whole), Math.round((count - whole) * (unitNanos / 1e3)));
  }
}
