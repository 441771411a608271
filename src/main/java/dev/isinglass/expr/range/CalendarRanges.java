package dev.isinglass.expr.range;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeField;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Interval rules for the fields of dates and times: reading them, cutting to them, and building
/// from them.
public final class CalendarRanges {
  /// A count of seconds is a DOUBLE, rounded a few times.
  private static final double SECONDS_ERROR = 1e-6;

  private static final double SECONDS_RELATIVE_ERROR = 0x1p-48;

  private CalendarRanges() {}

  /// `date_trunc`
  public static BoundsRule truncate(Expr.Call call) {
    TimeField unit = TimeField.of(call);
    return args ->
        TemporalRanges.result(
            TemporalRanges.map(args[1], time -> start(unit, time), time -> start(unit, time)),
            call.type());
  }

  /// `EXTRACT`, from anything but an interval.
  public static @Nullable BoundsRule extract(Expr.Call call) {
    DataType from = call.args().get(1).type();
    if (!TemporalRanges.isMoment(from) && from.kind() != Kind.TIME) {
      return null;
    }
    TimeField field = TimeField.of(call);
    return args -> {
      Interval x = args[1];
      return x.hasValues()
          ? field(field, local(x.low()), local(x.high())).values().withNull(x.mayBeNull())
          : Intervals.onlyNull(call.type());
    };
  }

  /// `to_timestamp` of seconds.
  public static Interval sinceEpoch(Interval seconds) {
    if (!seconds.hasValues()) {
      return Intervals.onlyNull(DataType.TIMESTAMP_TZ);
    }
    Interval moments =
        Interval.of(
            SqlType.TIMESTAMP_TZ,
            instant(seconds.lowDouble(), -1),
            instant(seconds.highDouble(), 1));
    return TemporalRanges.result(
        moments.withNull(seconds.mayBeNull() || seconds.mayBeNaN()), DataType.TIMESTAMP_TZ);
  }

  /// `make_date` and `make_timestamp`, to the day. Any row may fail, since February has no 30th.
  public static BoundsRule fromFields(Expr.Call call) {
    return args -> {
      if (!args[0].hasValues() || !args[1].hasValues() || !args[2].hasValues()) {
        return Intervals.onlyNull(call.type());
      }
      LocalDateTime first = day(args[0].lowLong(), args[1].lowLong(), args[2].lowLong());
      LocalDateTime last =
          day(args[0].highLong(), args[1].highLong(), args[2].highLong()).with(LocalTime.MAX);
      return TemporalRanges.convert(Interval.of(SqlType.TIMESTAMP, first, last), call.type());
    };
  }

  /// `make_time`, to the minute. Any row may fail.
  public static Interval fromClock(Interval hour, Interval minute) {
    if (!hour.hasValues() || !minute.hasValues()) {
      return Intervals.onlyNull(DataType.TIME);
    }
    return Interval.of(
        SqlType.TIME,
        clock(hour.lowLong(), minute.lowLong()),
        clock(hour.highLong(), minute.highLong()).plusMinutes(1).minusNanos(1));
  }

  private static Interval field(
      TimeField field, @Nullable LocalDateTime low, @Nullable LocalDateTime high) {
    return switch (field) {
      case MILLENNIUM -> rising(low, high, time -> Math.ceilDiv(time.getYear(), 1000));
      case CENTURY -> rising(low, high, time -> Math.ceilDiv(time.getYear(), 100));
      case DECADE -> rising(low, high, time -> Math.floorDiv(time.getYear(), 10));
      case YEAR -> rising(low, high, LocalDateTime::getYear);
      case ISOYEAR -> rising(low, high, time -> time.get(IsoFields.WEEK_BASED_YEAR));
      case EPOCH ->
          Interval.of(
                  low == null ? Double.NEGATIVE_INFINITY : seconds(low),
                  high == null ? Double.POSITIVE_INFINITY : seconds(high))
              .widen(SECONDS_ERROR, SECONDS_RELATIVE_ERROR);
      case QUARTER -> cyclic(low, high, TimeField.YEAR, IsoFields.QUARTER_OF_YEAR);
      case MONTH -> cyclic(low, high, TimeField.YEAR, ChronoField.MONTH_OF_YEAR);
      case DOY -> cyclic(low, high, TimeField.YEAR, ChronoField.DAY_OF_YEAR);
      case WEEK -> cyclic(low, high, TimeField.ISOYEAR, IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> cyclic(low, high, TimeField.MONTH, ChronoField.DAY_OF_MONTH);
      case ISODOW -> cyclic(low, high, TimeField.WEEK, ChronoField.DAY_OF_WEEK);
      case DOW -> {
        Interval days = field(TimeField.ISODOW, low, high);
        yield days.highLong() < 7 ? days : Interval.of(0L, days.isPoint() ? 0L : 6L);
      }
      case HOUR -> cyclic(low, high, TimeField.DAY, ChronoField.HOUR_OF_DAY);
      case MINUTE -> cyclic(low, high, TimeField.HOUR, ChronoField.MINUTE_OF_HOUR);
      // Each of these counts from the start of the minute.
      case SECOND, MILLISECOND, MICROSECOND, NANOSECOND -> {
        Interval seconds = cyclic(low, high, TimeField.MINUTE, ChronoField.SECOND_OF_MINUTE);
        long units = TimeField.SECOND.nanos() / field.nanos();
        yield Interval.of(seconds.lowLong() * units, (seconds.highLong() + 1) * units)
            .castTo(Intervals.open(field.type()).type());
      }
    };
  }

  private static Interval rising(
      @Nullable LocalDateTime low,
      @Nullable LocalDateTime high,
      ToLongFunction<LocalDateTime> field) {
    return Interval.of(
        low == null ? Long.MIN_VALUE : field.applyAsLong(low),
        high == null ? Long.MAX_VALUE : field.applyAsLong(high));
  }

  /// A field that grows within one `period`, and starts again in the next. Equal months at both
  /// ends prove nothing about the middle, unless the years are equal too.
  private static Interval cyclic(
      @Nullable LocalDateTime low,
      @Nullable LocalDateTime high,
      TimeField period,
      TemporalField field) {
    return low != null && high != null && start(period, low).equals(start(period, high))
        ? Interval.of(low.getLong(field), high.getLong(field))
        : Interval.of(field.range().getMinimum(), field.range().getMaximum());
  }

  private static LocalDateTime start(TimeField unit, LocalDateTime time) {
    LocalDateTime day = TemporalRanges.midnight(time);
    int years = unit.months() / 12;
    return switch (unit) {
      // Centuries and millennia begin with a year 1.
      case MILLENNIUM, CENTURY ->
          day.withDayOfYear(1).minusYears(Math.floorMod(time.getYear() - 1, years));
      case DECADE, YEAR -> day.withDayOfYear(1).minusYears(Math.floorMod(time.getYear(), years));
      case ISOYEAR -> day.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> day.withDayOfMonth(1);
      case WEEK -> day.with(DayOfWeek.MONDAY);
      default -> time.minusNanos(time.toLocalTime().toNanoOfDay() % unit.nanos());
    };
  }

  /// A time of day lies on the first day of 1970, so that its epoch is right too.
  private static @Nullable LocalDateTime local(@Nullable Object end) {
    return end instanceof LocalTime clock
        ? LocalDate.EPOCH.atTime(clock)
        : TemporalRanges.local(end);
  }

  private static double seconds(LocalDateTime time) {
    return (double) time.toEpochSecond(ZoneOffset.UTC) + time.get(ChronoField.NANO_OF_SECOND) / 1e9;
  }

  /// A whole second beyond the given count, on the side of `direction`; null far beyond any
  /// timestamp.
  private static @Nullable Instant instant(double seconds, int direction) {
    return Math.abs(seconds) < 1e14 ? Instant.ofEpochSecond((long) seconds + direction) : null;
  }

  /// The nearest day that exists, which keeps the order of the fields.
  private static LocalDateTime day(long year, long month, long day) {
    YearMonth found =
        YearMonth.of(Math.clamp(year, Year.MIN_VALUE, Year.MAX_VALUE), Math.clamp(month, 1, 12));
    return found.atDay(Math.clamp(day, 1, found.lengthOfMonth())).atStartOfDay();
  }

  private static LocalTime clock(long hour, long minute) {
    return LocalTime.of(Math.clamp(hour, 0, 23), Math.clamp(minute, 0, 59));
  }
}
