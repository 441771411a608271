package dev.isinglass.exec.scalar;

import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_MONTH;
import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_YEAR;
import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_DAY;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ValueText;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A format of `to_char`, `to_date` and `to_timestamp`, in terms of `java.time`, in English.
final class TimeFormat {
  /// Longer patterns come before their prefixes.
  private static final List<String> PATTERNS =
      List.of(
          "HH24", "HH12", "HH", "MI", "SSSS", "SS", "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5",
          "FF6", "FF7", "FF8", "FF9", "AM", "PM", "YYYY", "YY", "IYYY", "IW", "ID", "MONTH", "MON",
          "MM", "DAY", "DY", "DDD", "DDTH", "DD", "D", "WW", "W", "Q", "J", "TZH:TZM", "TZ", "OF",
          "FM");

  private static final int LONGEST_NAME = 9;
  private static final int LONGEST_FORMAT = 1000;

  private final String format;
  private final DateTimeFormatter writer;
  private final DateTimeFormatter reader;

  TimeFormat(String format) {
    if (format.length() > LONGEST_FORMAT) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A time format has at most " + LONGEST_FORMAT + " characters");
    }
    this.format = format;
    this.writer = translate(false).toFormatter(Locale.ROOT);
    this.reader = translate(true).toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
  }

  String write(LocalDateTime time) {
    return writer.format(time.atOffset(ZoneOffset.UTC));
  }

  /// What the format leaves out is the start of the year 1, in UTC.
  OffsetDateTime read(String text) {
    try {
      TemporalAccessor parsed = reader.parse(text.strip());
      LocalDate date = parsed.query(TemporalQueries.localDate());
      LocalTime time = parsed.query(TemporalQueries.localTime());
      ZoneOffset offset = parsed.query(TemporalQueries.offset());
      return OffsetDateTime.of(
          date != null
              ? date
              : LocalDate.of(
                  field(parsed, YEAR, 1),
                  field(parsed, MONTH_OF_YEAR, 1),
                  field(parsed, DAY_OF_MONTH, 1)),
          time != null
              ? time
              : LocalTime.of(
                  field(parsed, HOUR_OF_AMPM, 0),
                  field(parsed, MINUTE_OF_HOUR, 0),
                  field(parsed, SECOND_OF_MINUTE, 0),
                  field(parsed, NANO_OF_SECOND, 0)),
          offset != null ? offset : ZoneOffset.UTC);
    } catch (DateTimeException mismatch) {
      throw Errors.badValue(
          ValueText.quoteBriefly(text)
              + " is no time in the format "
              + ValueText.quoteBriefly(format));
    }
  }

  private static int field(TemporalAccessor parsed, TemporalField field, int absent) {
    return parsed.isSupported(field) ? parsed.get(field) : absent;
  }

  private DateTimeFormatterBuilder translate(boolean reading) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    boolean padded = true;
    boolean quoted = false;
    int at = 0;
    while (at < format.length()) {
      String pattern = quoted ? null : patternAt(at);
      if (pattern == null) {
        char next = format.charAt(at++);
        if (next == '"') {
          quoted = !quoted;
        } else {
          builder.appendLiteral(next);
        }
        continue;
      }
      String spelling = format.substring(at, at + pattern.length());
      at += pattern.length();
      // When reading, a number needs all its digits only if another pattern follows at once.
      new Part(builder, spelling, reading ? patternAt(at) != null : padded, reading)
          .append(pattern);
      padded = !pattern.equals("FM");
    }
    return builder;
  }

  private @Nullable String patternAt(int at) {
    return PATTERNS.stream()
        .filter(pattern -> format.regionMatches(true, at, pattern, 0, pattern.length()))
        .findFirst()
        .orElse(null);
  }

  /// @param spelling the pattern as the user wrote it, whose case a name takes
  private record Part(
      DateTimeFormatterBuilder builder, String spelling, boolean padded, boolean reading) {
    void append(String pattern) {
      switch (pattern) {
        case "HH24" -> number(HOUR_OF_DAY, 2);
        case "HH12", "HH" -> number(CLOCK_HOUR_OF_AMPM, 2);
        case "MI" -> number(MINUTE_OF_HOUR, 2);
        case "SSSS" -> builder.appendValue(SECOND_OF_DAY);
        case "SS" -> number(SECOND_OF_MINUTE, 2);
        case "MS" -> fraction(3);
        case "US" -> fraction(6);
        case "AM", "PM" ->
            builder.appendText(AMPM_OF_DAY, Map.of(0L, cased("AM"), 1L, cased("PM")));
        case "YYYY" -> year(YEAR);
        case "YY" -> builder.appendValueReduced(YEAR, 2, 2, 1970);
        case "IYYY" -> year(IsoFields.WEEK_BASED_YEAR);
        case "IW" -> number(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
        case "ID" -> number(DAY_OF_WEEK, 1);
        case "MONTH", "MON" -> name(MONTH_OF_YEAR, Month.values(), pattern.equals("MON"));
        case "MM" -> number(MONTH_OF_YEAR, 2);
        case "DAY", "DY" -> name(DAY_OF_WEEK, DayOfWeek.values(), pattern.equals("DY"));
        case "DDD" -> number(DAY_OF_YEAR, 3);
        case "DDTH" -> ordinalDay();
        case "DD" -> number(DAY_OF_MONTH, 2);
        case "D" -> number(WeekFields.SUNDAY_START.dayOfWeek(), 1);
        case "WW" -> number(ALIGNED_WEEK_OF_YEAR, 2);
        case "W" -> number(ALIGNED_WEEK_OF_MONTH, 1);
        case "Q" -> number(IsoFields.QUARTER_OF_YEAR, 1);
        case "J" -> builder.appendValue(JulianFields.JULIAN_DAY);
        case "TZH:TZM" -> builder.appendOffset("+HH:MM", "+00:00");
        case "OF" -> builder.appendOffset("+HH:mm", "+00");
        case "TZ" -> builder.appendLiteral(cased("UTC"));
        case "FM" -> {}
        default -> fraction(pattern.charAt(2) - '0');
      }
    }

    private void number(TemporalField field, int digits) {
      builder.appendValue(field, padded ? digits : 1, digits, SignStyle.NOT_NEGATIVE);
    }

    private void ordinalDay() {
      Map<Long, String> days = new HashMap<>();
      for (long day = 1; day <= 31; day++) {
        String suffix =
            day / 10 == 1 || day % 10 > 3
                ? "th"
                : List.of("th", "st", "nd", "rd").get((int) day % 10);
        days.put(
            day,
            (padded && day < 10 ? "0" : "")
                + day
                + (spelling.endsWith("H") ? suffix.toUpperCase(Locale.ROOT) : suffix));
      }
      builder.appendText(DAY_OF_MONTH, days);
    }

    private void year(TemporalField field) {
      if (reading) {
        number(field, 4);
      } else {
        builder.appendValue(field, padded ? 4 : 1, 10, SignStyle.NORMAL);
      }
    }

    private void fraction(int digits) {
      builder.appendFraction(NANO_OF_SECOND, reading ? 1 : digits, digits, false);
    }

    private void name(TemporalField field, Enum<?>[] values, boolean abbreviated) {
      Map<Long, String> names = new HashMap<>();
      for (int i = 0; i < values.length; i++) {
        String name = cased(abbreviated ? values[i].name().substring(0, 3) : values[i].name());
        names.put(
            i + 1L,
            abbreviated || reading || !padded
                ? name
                : name + " ".repeat(LONGEST_NAME - name.length()));
      }
      builder.appendText(field, names);
    }

    private String cased(String upper) {
      int capitals =
          Character.isLowerCase(spelling.charAt(0))
              ? 0
              : Character.isLowerCase(spelling.charAt(1)) ? 1 : upper.length();
      return upper.substring(0, capitals) + upper.substring(capitals).toLowerCase(Locale.ROOT);
    }
  }
}
