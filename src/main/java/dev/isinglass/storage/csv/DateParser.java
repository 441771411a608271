package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.storage.format.StoredValues;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.Locale;

/// Reads dates, timestamps and times in their common spellings. Its fields describe the last one.
final class DateParser {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int LONGEST = 64;
  /// Two-digit years run from 1969 to 2068, as in POSIX.
  private static final int FIRST_SHORT_YEAR = 69;
  private static final String[] MONTHS =
      Arrays.stream(Month.values())
          .map(month -> month.name().toLowerCase(Locale.ROOT))
          .toArray(String[]::new);
  private static final String[] WEEKDAYS = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
  };

  /// Since 1970, in UTC if [#hasZone]; of a time, since midnight.
  long seconds;
  int nanos;
  boolean hasTime;
  boolean hasZone;
  /// Whether only the notation told the day from the month.
  boolean reliedOnOrder;
  boolean isDotted;

  private final boolean compact;
  private final int[] parts = new int[3];
  /// Digits in each part; 0 for a month's name.
  private final int[] widths = new int[3];
  private CsvCell cell = new CsvCell();
  private int at;

  /// @param compact whether eight digits in a row are a date
  DateParser(boolean compact) {
    this.compact = compact;
  }

  /// @param text not empty, and without padding
  boolean parse(CsvCell text, Notation notation) {
    cell = text;
    at = text.from;
    seconds = 0;
    nanos = 0;
    hasTime = false;
    hasZone = false;
    reliedOnOrder = false;
    if (text.length() > LONGEST) {
      return false;
    }
    if (notation == Notation.CLOCK) {
      return readTimeOfDay();
    }
    if (!readDate(notation)) {
      return false;
    }
    if (at < text.to && !((skip('T') || skipGap()) && readClock() && readZone())) {
      return false;
    }
    return at == text.to;
  }

  /// The value as a type stores it, rounded down.
  ///
  /// @throws ArithmeticException if nanoseconds cannot reach it
  long stored(DataType type) {
    if (type.kind() == Kind.DATE) {
      return Math.floorDiv(seconds, SECONDS_PER_DAY);
    }
    return type.precision() == 6
        ? micros()
        : Math.addExact(Math.multiplyExact(seconds, NANOS_PER_SECOND), nanos);
  }

  long micros() {
    return seconds * 1_000_000 + nanos / 1_000;
  }

  private boolean readDate(Notation order) {
    if (readName(WEEKDAYS) > 0 && !skipGap()) {
      return false;
    }
    if (!readPart(0)) {
      return false;
    }
    if (compact && widths[0] == 8) {
      int all = parts[0];
      return switch (order) {
        case YEAR_FIRST -> setDate(all / 10_000, all / 100 % 100, all % 100);
        case DAY_FIRST -> setDate(all % 10_000, all / 10_000 % 100, all / 1_000_000);
        default -> setDate(all % 10_000, all / 1_000_000, all / 10_000 % 100);
      };
    }
    int first = readSeparator();
    int second = first != 0 && readPart(1) ? readSeparator() : 0;
    if (second == 0 || !readPart(2) || widths[1] > 2) {
      return false;
    }
    isDotted = first == '.';
    boolean named = widths[0] == 0 || widths[1] == 0;
    if (widths[2] == 0
        || widths[0] + widths[1] == 0
        || (!named && (first != second || first == ' '))) {
      return false;
    }
    if (widths[0] == 4 || (order == Notation.YEAR_FIRST && widths[0] == 2 && !named)) {
      return widths[2] <= 2 && setDate(year(0), parts[1], parts[2]);
    }
    // 1.2.10 is a version, and 10-11-12 could be in any order.
    boolean shortYear =
        widths[2] == 2 && (named || first == '/' || (isDotted && widths[0] + widths[1] == 4));
    if (widths[0] > 2
        || (widths[2] != 4 && !shortYear)
        || (order == Notation.YEAR_FIRST && !named)) {
      return false;
    }
    reliedOnOrder = !named;
    return (named ? widths[0] == 0 : order == Notation.MONTH_FIRST)
        ? setDate(year(2), parts[0], parts[1])
        : setDate(year(2), parts[1], parts[0]);
  }

  private int year(int part) {
    int year = parts[part];
    return widths[part] == 4 ? year : year + (year < FIRST_SHORT_YEAR ? 2000 : 1900);
  }

  private boolean setDate(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    seconds = LocalDate.of(year, month, day).toEpochDay() * SECONDS_PER_DAY;
    return true;
  }

  private boolean readPart(int index) {
    int start = at;
    parts[index] = readNumber(8);
    widths[index] = at - start;
    if (at == start) {
      parts[index] = readName(MONTHS);
      return parts[index] > 0;
    }
    if (at < cell.to && cell.bytes[at] >= 'a') {
      var _ = skipWord("st") || skipWord("nd") || skipWord("rd") || skipWord("th");
    }
    return true;
  }

  /// The name's number from 1, whether it is whole or cut to three letters or more; else 0.
  private int readName(String[] names) {
    int end = at;
    while (end < cell.to && Character.isLetter(cell.bytes[end])) {
      end++;
    }
    for (int index = 0; end - at >= 3 && index < names.length; index++) {
      int same = 0;
      while (at + same < end
          && same < names[index].length()
          && (cell.bytes[at + same] | 0x20) == names[index].charAt(same)) {
        same++;
      }
      if (at + same == end) {
        at = end;
        return index + 1;
      }
    }
    return 0;
  }

  private int readSeparator() {
    if (skip('-') || skip('/')) {
      return cell.bytes[at - 1];
    }
    boolean dot = skip('.');
    boolean gap = skipGap();
    return dot ? '.' : gap ? ' ' : 0;
  }

  private boolean readTimeOfDay() {
    if (!readClock() || at < cell.to || (seconds == SECONDS_PER_DAY && nanos > 0)) {
      return false;
    }
    long time = StoredValues.timeOfDay(seconds * NANOS_PER_SECOND + nanos);
    seconds = time / NANOS_PER_SECOND;
    nanos = (int) (time % NANOS_PER_SECOND);
    return true;
  }

  private boolean readClock() {
    int hour = readNumber(2);
    int minute = skip(':') ? readTwoDigits() : -1;
    int second = 0;
    if (skip(':')) {
      second = readTwoDigits();
      if ((skip('.') || skip(',')) && !readFraction()) {
        return false;
      }
    }
    int afterDigits = at;
    skipGap();
    boolean morning = skipWord("am");
    if (morning || skipWord("pm")) {
      hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
    } else {
      at = afterDigits;
    }
    seconds += hour * 3600L + minute * 60L + second;
    hasTime = true;
    // As in a cast, 24:00 is the next midnight and a leap second the first of the next minute.
    boolean endOfDay = hour == 24 && minute == 0 && second == 0 && nanos == 0;
    int lastSecond = minute == 59 ? 60 : 59;
    return endOfDay
        || (hour >= 0
            && hour < 24
            && minute >= 0
            && minute < 60
            && second >= 0
            && second <= lastSecond);
  }

  private boolean readFraction() {
    int start = at;
    nanos = readNumber(9);
    for (int digits = at - start; digits < 9; digits++) {
      nanos *= 10;
    }
    return at > start;
  }

  private boolean readZone() {
    if (at == cell.to) {
      return true;
    }
    hasZone = true;
    skipGap();
    if ((skipWord("z") || skipWord("utc") || skipWord("gmt")) && at == cell.to) {
      return true;
    }
    int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
    int hours = readTwoDigits();
    int minutes = skip(':') || at < cell.to ? readTwoDigits() : 0;
    seconds -= sign * (hours * 3600L + minutes * 60L);
    return sign != 0 && hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60;
  }

  private int readTwoDigits() {
    int start = at;
    int value = readNumber(2);
    return at - start == 2 ? value : -1;
  }

  /// -1 if there is no digit.
  private int readNumber(int mostDigits) {
    int start = at;
    int value = 0;
    while (at < cell.to
        && at - start < mostDigits
        && cell.bytes[at] >= '0'
        && cell.bytes[at] <= '9') {
      value = value * 10 + (cell.bytes[at++] - '0');
    }
    return at == start ? -1 : value;
  }

  /// Spaces, perhaps after a comma. Recent locale data puts a narrow no-break space before AM.
  private boolean skipGap() {
    int start = at;
    skip(',');
    while (skip(' ') || (skip(0xE2) && skip(0x80) && skip(0xAF))) {
      // Any number of them.
    }
    return at > start;
  }

  private boolean skipWord(String word) {
    boolean found = cell.hasWord(at, word);
    at += found ? word.length() : 0;
    return found;
  }

  private boolean skip(int expected) {
    boolean found = at < cell.to && cell.bytes[at] == (byte) expected;
    at += found ? 1 : 0;
    return found;
  }
}
