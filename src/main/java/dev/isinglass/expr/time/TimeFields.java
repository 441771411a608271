package dev.isinglass.expr.time;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.VectorKernel;
import dev.isinglass.expr.number.Integers;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;

/// `EXTRACT`, `date_trunc` and `date_bin`, in UTC and the proleptic Gregorian calendar.
final class TimeFields {
  private static final long NANOS_PER_SECOND = TimeField.SECOND.nanos();

  /// 1970 began on a Thursday.
  private static final int DAYS_FROM_MONDAY = 3;

  private TimeFields() {}

  static VectorKernel extract(Expr.Call call) {
    TimeField field = TimeField.of(call);
    DataType type = call.args().get(1).type();
    if (field == TimeField.EPOCH) {
      return toDouble(epoch(type));
    }
    if (type.kind() != Kind.INTERVAL && type.kind() != Kind.INTERVAL_MONTHS) {
      long day = TimeArithmetic.unitsPerDay(type);
      if (isOfDate(field)) {
        return Integers.mapGrains(day, days -> ofDate(field, LocalDate.ofEpochDay(days)));
      }
      if (day > 1 && field == TimeField.HOUR) {
        return Integers.mapGrains(day / 24, hours -> Math.floorMod(hours, 24));
      }
      if (day > 1 && field == TimeField.MINUTE) {
        return Integers.mapGrains(day / 24 / 60, minutes -> Math.floorMod(minutes, 60));
      }
    }
    LongUnaryOperator whole =
        type.kind() == Kind.INTERVAL_MONTHS ? ofMonths(field) : ofTime(field, type);
    // Seconds and milliseconds are read in nanoseconds, to keep their fraction.
    return field.type().kind() == Kind.DOUBLE
        ? toDouble(time -> whole.applyAsLong(time) / (double) field.nanos())
        : Integers.map(whole);
  }

  static VectorKernel truncate(Expr.Call call) {
    TimeField unit = TimeField.of(call);
    long day = TimeArithmetic.unitsPerDay(call.type());
    if (unit.months() > 0 || unit == TimeField.WEEK) {
      return Integers.mapGrains(day, days -> Math.multiplyExact(firstDay(unit, days), day));
    }
    long length = Math.max(1, unit.nanos() / (NANOS_PER_SECOND / call.type().unitsPerSecond()));
    return Integers.mapGrains(length, count -> Math.multiplyExact(count, length));
  }

  static Implementation bin(DataType type) {
    return Implementation.of(
        (args, out, size) -> {
          for (int row = 0; row < size; row++) {
            long stride = args[0].values().getLong(row);
            if (stride <= 0) {
              return false;
            }
            long origin = args.length > 2 ? args[2].values().getLong(row) : 0;
            out.values().setLong(row, bin(stride, args[1].values().getLong(row), origin));
          }
          return true;
        },
        args -> {
          long stride = Values.unbox(Types.timed(Kind.INTERVAL, type.precision()), args.get(0));
          if (stride <= 0) {
            throw Errors.badValue("The stride of date_bin must be positive");
          }
          long origin = args.count() > 2 ? Values.unbox(type, args.get(2)) : 0;
          return Values.box(type, bin(stride, Values.unbox(type, args.get(1)), origin));
        });
  }

  private static long bin(long stride, long time, long origin) {
    long phase = origin == 0 ? 0 : Math.floorMod(origin, stride);
    long past = Math.floorMod(time, stride) - phase;
    return Math.subtractExact(time, past < 0 ? past + stride : past);
  }

  private static long firstDay(TimeField unit, long day) {
    if (unit == TimeField.WEEK) {
      return day - Math.floorMod(day + DAYS_FROM_MONDAY, 7);
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    // Centuries and millennia begin with a year 1.
    int month =
        (date.getYear() - (unit.months() > TimeField.DECADE.months() ? 1 : 0)) * 12
            + date.getMonthValue()
            - 1;
    return date.withDayOfMonth(1).minusMonths(Math.floorMod(month, unit.months())).toEpochDay();
  }

  private static LongToDoubleFunction epoch(DataType type) {
    long units = type.unitsPerSecond();
    return switch (type.kind()) {
      case DATE -> days -> (double) days * TimeArithmetic.SECONDS_PER_DAY;
      case INTERVAL_MONTHS ->
          months -> {
            long years = months / 12;
            return ((double) years * 365.25 + (double) (months % 12) * 30)
                * TimeArithmetic.SECONDS_PER_DAY;
          };
      default ->
          time -> {
            long seconds = time / units;
            return (double) seconds + (double) (time % units) / (double) units;
          };
    };
  }

  private static LongUnaryOperator ofMonths(TimeField field) {
    return switch (field) {
      case MONTH -> months -> months % 12;
      case QUARTER -> months -> months % 12 / 3 + 1;
      default -> months -> field.months() == 0 ? 0 : months / field.months();
    };
  }

  private static boolean isOfDate(TimeField field) {
    return field.nanos() == 0 || field.nanos() >= TimeField.DAY.nanos();
  }

  /// A field of an interval, or of a clock.
  private static LongUnaryOperator ofTime(TimeField field, DataType type) {
    long day = TimeArithmetic.unitsPerDay(type);
    boolean interval = type.kind() == Kind.INTERVAL;
    if (isOfDate(field)) {
      return length -> field == TimeField.DAY ? length / day : 0;
    }
    long nanosPerUnit = TimeField.DAY.nanos() / day;
    return time ->
        ofClock(field, (interval ? time % day : Math.floorMod(time, day)) * nanosPerUnit);
  }

  private static long ofClock(TimeField field, long nanos) {
    long minutes = nanos / (60 * 1_000_000_000L);
    long rest = nanos % (60 * 1_000_000_000L);
    return switch (field) {
      case HOUR -> minutes / 60;
      case MINUTE -> minutes % 60;
      case MICROSECOND -> rest / 1000;
      default -> rest;
    };
  }

  private static long ofDate(TimeField field, LocalDate date) {
    return switch (field) {
      case MILLENNIUM -> Math.ceilDiv(date.getYear(), 1000);
      case CENTURY -> Math.ceilDiv(date.getYear(), 100);
      case DECADE -> Math.floorDiv(date.getYear(), 10);
      case YEAR -> date.getYear();
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case MONTH -> date.getMonthValue();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DOW -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      case DOY -> date.getDayOfYear();
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      default -> date.getDayOfMonth();
    };
  }

  private static VectorKernel toDouble(LongToDoubleFunction function) {
    return (args, out, size) -> {
      for (int row = 0; row < size; row++) {
        out.values().setDouble(row, function.applyAsDouble(Integers.get(args[1], row)));
      }
      return true;
    };
  }
}
