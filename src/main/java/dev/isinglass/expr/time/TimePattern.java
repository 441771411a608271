package dev.isinglass.expr.time;

import dev.isinglass.expr.TimeField;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.stream.Stream;

/// PostgreSQL's patterns for dates and times. Each stands for a number, which some spell as a word.
enum TimePattern {
  HH24(2),
  HH12(2, "HH12", "HH"),
  MI(2),
  SS(2),
  SSSS(1, "SSSSS", "SSSS"),
  FF1(1),
  FF2(2),
  FF3(3, "FF3", "MS"),
  FF4(4),
  FF5(5),
  FF6(6, "FF6", "US"),
  FF7(7),
  FF8(8),
  FF9(9),
  MERIDIEM(0, "AM", "PM"),
  DOTTED_MERIDIEM(0, "A.M.", "P.M."),
  ERA(0, "AD", "BC"),
  DOTTED_ERA(0, "A.D.", "B.C."),
  CC(2),
  THOUSANDS(5, "Y,YYY"),
  YYYY(4),
  YYY(3),
  YY(2),
  Y(1),
  IYYY(4),
  IYY(3),
  IY(2),
  I(1),
  Q(1),
  MONTH(9),
  MON(3),
  RM(4),
  MM(2),
  WW(2),
  W(1),
  IW(2),
  DAY(9),
  DY(3),
  DDD(3),
  IDDD(3),
  DD(2),
  D(1),
  ID(1),
  J(1),
  TZ(0),
  TZH(3),
  TZM(2),
  OF(3);

  private static final List<String> MONTHS = Stream.of(Month.values()).map(Enum::name).toList();
  private static final List<String> DAYS = Stream.of(DayOfWeek.values()).map(Enum::name).toList();

  /// The characters that it is padded to.
  final int width;

  private final String spellings;

  TimePattern(int width, String... spellings) {
    this.width = width;
    this.spellings = spellings.length == 0 ? name() : String.join(" ", spellings);
  }

  /// In upper case.
  List<String> spellings() {
    return List.of(spellings.split(" "));
  }

  /// Whether it is the first digits of a second's fraction.
  boolean isFraction() {
    return compareTo(FF1) >= 0 && compareTo(FF9) <= 0;
  }

  /// The words for its values, from 1 and in upper case; none if it is written in digits.
  List<String> words() {
    return switch (this) {
      case MERIDIEM, DOTTED_MERIDIEM, ERA, DOTTED_ERA -> spellings();
      case MONTH -> MONTHS;
      case DAY -> DAYS;
      case MON -> MONTHS.stream().map(name -> name.substring(0, width)).toList();
      case DY -> DAYS.stream().map(name -> name.substring(0, width)).toList();
      case RM -> List.of("I II III IV V VI VII VIII IX X XI XII".split(" "));
      case TZ -> List.of("UTC");
      default -> List.of();
    };
  }

  /// The nanoseconds, counted from midnight, for which its value is sure to stay.
  long grain() {
    return switch (this) {
      case HH24, HH12, MERIDIEM, DOTTED_MERIDIEM -> TimeField.HOUR.nanos();
      case MI -> TimeField.MINUTE.nanos();
      case SS, SSSS -> TimeField.SECOND.nanos();
      default -> isFraction() ? 1 : TimeField.DAY.nanos();
    };
  }

  /// Its value at a time in UTC: so many nanoseconds into a day.
  long of(LocalDate date, long nanos) {
    int year = date.getYear();
    int second = (int) (nanos / 1_000_000_000);
    return switch (this) {
      case HH24 -> second / 3600;
      case HH12 -> (second / 3600 + 11) % 12 + 1;
      case MI -> second / 60 % 60;
      case SS -> second % 60;
      case SSSS -> second;
      case FF1, FF2, FF3, FF4, FF5, FF6, FF7, FF8, FF9 ->
          nanos % 1_000_000_000 / Math.powExact(10, FF9.width - width);
      case MERIDIEM, DOTTED_MERIDIEM -> second / (12 * 3600) + 1;
      case ERA, DOTTED_ERA -> year > 0 ? 1 : 2;
      case CC -> Math.ceilDiv(year, 100);
      case THOUSANDS, YYYY -> year;
      case YYY, YY, Y -> Math.floorMod(year, Math.powExact(10, width));
      case IYYY -> date.get(IsoFields.WEEK_BASED_YEAR);
      case IYY, IY, I -> Math.floorMod(IYYY.of(date, nanos), Math.powExact(10, width));
      case Q -> date.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH, MON, RM, MM -> date.getMonthValue();
      case WW -> Math.ceilDiv(date.getDayOfYear(), 7);
      case W -> Math.ceilDiv(date.getDayOfMonth(), 7);
      case IW -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY, DY, ID -> date.getDayOfWeek().getValue();
      case DDD -> date.getDayOfYear();
      case IDDD -> 7 * (IW.of(date, nanos) - 1) + ID.of(date, nanos);
      case DD -> date.getDayOfMonth();
      case D -> ID.of(date, nanos) % 7 + 1;
      case J -> date.getLong(JulianFields.JULIAN_DAY);
      case TZ -> 1;
      case TZH, TZM, OF -> 0;
    };
  }
}
