package dev.isinglass.expr.time;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.time.TimeFormat.Field;
import dev.isinglass.expr.time.TimeFormat.Part;
import dev.isinglass.expr.time.TimeFormat.Plain;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// Reads one text by a [TimeFormat], as leniently as PostgreSQL does: any separator stands for any
/// other, and the text may end early or go on. A mismatch is a `DateTimeException`.
final class TimeReader {
  private static final int MOST_DIGITS = 9;

  private final String text;

  /// Patterns that mean the same share an entry.
  private final Map<TimePattern, Integer> values = new EnumMap<>(TimePattern.class);

  private int at;
  private int offsetSign = 1;

  private TimeReader(String text) {
    this.text = text;
  }

  static OffsetDateTime read(List<Part> parts, String text) {
    TimeReader reader = new TimeReader(text.strip());
    for (int i = 0; i < parts.size() && reader.at < reader.text.length(); i++) {
      switch (parts.get(i)) {
        case Plain(char character) -> reader.skip(character);
        case Field field ->
            reader.take(
                field,
                i + 1 < parts.size() && parts.get(i + 1) instanceof Field next && isNumber(next));
      }
    }
    require(!reader.values.isEmpty());
    return OffsetDateTime.of(reader.date(), reader.time(), reader.offset());
  }

  private static boolean isNumber(Field field) {
    return field.words().isEmpty()
        && field.pattern() != TimePattern.TZH
        && field.pattern() != TimePattern.OF;
  }

  private void skip(char expected) {
    char found = text.charAt(at);
    if (Character.isLetterOrDigit(expected)) {
      require(found == expected || !Character.isDigit(found));
      at++;
    } else if (!Character.isLetterOrDigit(found)) {
      at++;
    }
  }

  /// @param crowded whether another number follows at once, so that only its width ends this one
  private void take(Field field, boolean crowded) {
    while (Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    TimePattern pattern = field.pattern();
    int digits = crowded && field.suffix().isEmpty() ? pattern.width : MOST_DIGITS;
    switch (pattern) {
      case MONTH, MON, RM -> set(TimePattern.MM, word(field.words()));
      case DAY, DY -> set(TimePattern.ID, word(field.words()));
      case MERIDIEM, DOTTED_MERIDIEM -> set(TimePattern.MERIDIEM, word(field.words()));
      case ERA, DOTTED_ERA, TZ -> require(word(field.words()) == 1);
      case YYY, YY, Y -> set(TimePattern.YYYY, year(digits));
      case IYY, IY, I -> set(TimePattern.IYYY, year(digits));
      case D -> set(TimePattern.ID, (within(number(digits), 7) + 5) % 7 + 1);
      case FF1, FF2, FF3, FF4, FF5, FF6, FF7, FF8, FF9 -> {
        int start = at;
        int fraction = number(digits);
        set(TimePattern.FF9, fraction * Math.powExact(10, MOST_DIGITS - (at - start)));
      }
      case TZH, OF -> takeOffset(pattern == TimePattern.OF);
      case CC, THOUSANDS ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED, "CC and Y,YYY only write years; read them with YYYY");
      default -> set(pattern, number(digits));
    }
    at = Math.min(at + field.suffix().length(), text.length());
  }

  private void takeOffset(boolean withMinutes) {
    boolean signed = text.startsWith("+", at) || text.startsWith("-", at);
    at += signed ? 1 : 0;
    // A space in the format may have passed over the sign.
    offsetSign = text.startsWith("-", at - 1) ? -1 : 1;
    set(TimePattern.TZH, number(2));
    if (withMinutes && (text.startsWith(":", at) || isDigit(at))) {
      skip(':');
      set(TimePattern.TZM, number(2));
    }
  }

  /// The place, from 1, of the longest of the words that comes next.
  private int word(List<String> words) {
    int found = 0;
    int length = 0;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.length() > length && text.regionMatches(true, at, word, 0, word.length())) {
        found = i + 1;
        length = word.length();
      }
    }
    require(found > 0);
    at += length;
    return found;
  }

  private int number(int mostDigits) {
    int start = at;
    while (at - start < mostDigits && isDigit(at)) {
      at++;
    }
    require(at > start && (mostDigits < MOST_DIGITS || !isDigit(at)));
    return Integer.parseInt(text, start, at, 10);
  }

  /// A year of fewer than four digits is the one nearest to 2020.
  private int year(int mostDigits) {
    int start = at;
    int year = number(mostDigits);
    if (at - start >= 4) {
      return year;
    }
    return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private void set(TimePattern pattern, int value) {
    require(values.computeIfAbsent(pattern, _ -> value) == value);
  }

  private LocalDate date() {
    if (has(TimePattern.J)) {
      return LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, get(TimePattern.J, 0));
    }
    if (has(TimePattern.IYYY, TimePattern.IW, TimePattern.IDDD)) {
      require(!has(TimePattern.YYYY, TimePattern.MM, TimePattern.DD, TimePattern.DDD));
      int day = get(TimePattern.IDDD, 1) - 1;
      // The fourth of January is always in week 1.
      return LocalDate.of(get(TimePattern.IYYY, 1), 1, 4)
          .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, get(TimePattern.IW, day / 7 + 1))
          .with(ChronoField.DAY_OF_WEEK, get(TimePattern.ID, day % 7 + 1));
    }
    int year = get(TimePattern.YYYY, 1);
    if (has(TimePattern.DDD, TimePattern.WW) && !has(TimePattern.DD)) {
      return LocalDate.ofYearDay(year, get(TimePattern.DDD, firstDay(TimePattern.WW)));
    }
    return LocalDate.of(year, get(TimePattern.MM, 1), get(TimePattern.DD, firstDay(TimePattern.W)));
  }

  private int firstDay(TimePattern week) {
    return 7 * within(get(week, 1), 53) - 6;
  }

  private LocalTime time() {
    LocalTime base = LocalTime.ofSecondOfDay(get(TimePattern.SSSS, 0));
    int hour = get(TimePattern.HH24, base.getHour());
    if (has(TimePattern.HH12) || (has(TimePattern.MERIDIEM) && hour >= 1 && hour < 12)) {
      hour = within(get(TimePattern.HH12, hour), 12) % 12 + 12 * (get(TimePattern.MERIDIEM, 1) - 1);
    } else if (hour == 12 && get(TimePattern.MERIDIEM, 2) == 1) {
      hour = 0;
    }
    return LocalTime.of(
        hour,
        get(TimePattern.MI, base.getMinute()),
        get(TimePattern.SS, base.getSecond()),
        get(TimePattern.FF9, 0));
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofHoursMinutes(
        offsetSign * get(TimePattern.TZH, 0), offsetSign * get(TimePattern.TZM, 0));
  }

  private boolean has(TimePattern... patterns) {
    return List.of(patterns).stream().anyMatch(values::containsKey);
  }

  private int get(TimePattern pattern, int absent) {
    return values.getOrDefault(pattern, absent);
  }

  private static int within(int value, int most) {
    require(value >= 1 && value <= most);
    return value;
  }

  private static void require(boolean matches) {
    if (!matches) {
      throw new DateTimeException("Not in the format");
    }
  }
}
