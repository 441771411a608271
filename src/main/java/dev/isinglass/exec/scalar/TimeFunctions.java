package dev.isinglass.exec.scalar;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.TimeZones;
import dev.isinglass.expr.ValueText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// The functions that build, format and move dates and times.
final class TimeFunctions {
  private TimeFunctions() {}

  static RowFunction of(Expr.Call call) {
    LastValue<String, TimeFormat> format = new LastValue<>(TimeFormat::new);
    LastValue<String, NumberFormat> numberFormat = new LastValue<>(NumberFormat::new);
    LastValue<String, ZoneId> zone = new LastValue<>(TimeFunctions::zone);
    return switch (call.function()) {
      case AT_TIME_ZONE ->
          args ->
              args.get(1) instanceof Instant instant
                  ? LocalDateTime.ofInstant(instant, zone.of(args.text(0)))
                  : TimeZones.instant((LocalDateTime) args.get(1), zone.of(args.text(0)));
      case MAKE_DATE -> TimeFunctions::date;
      case MAKE_TIME -> args -> time(args, 0);
      case MAKE_TIMESTAMP -> args -> date(args).atTime(time(args, 3));
      case AGE_PART -> {
        TimeField field = TimeField.of(call);
        yield args -> Ages.field(field, local(args.get(1)), local(args.get(2)));
      }
      case TO_CHAR ->
          call.args().getFirst().type().kind().isNumeric()
              ? args -> numberFormat.of(args.text(1)).write(args.get(0))
              : args ->
                  format
                      .of(args.text(1))
                      .write(local(args.get(0)), !(args.get(0) instanceof LocalDateTime));
      case TO_DATE -> args -> format.of(args.text(1)).read(args.text(0)).toLocalDate();
      case TO_TIMESTAMP ->
          call.args().size() == 1
              ? args -> sinceEpoch(args.real(0))
              : args -> format.of(args.text(1)).read(args.text(0)).toInstant();
      default -> throw Errors.unexpected(call);
    };
  }

  private static ZoneId zone(String name) {
    ZoneId zone = TimeZones.find(name);
    if (zone == null) {
      throw Errors.badValue(
          ValueText.quoteBriefly(name)
              + " is no time zone; use a name such as 'Europe/Oslo' or an offset such as '+02:00'");
    }
    return zone;
  }

  private static LocalDate date(Arguments args) {
    return LocalDate.of(
        Math.toIntExact(args.integer(0)),
        Math.toIntExact(args.integer(1)),
        Math.toIntExact(args.integer(2)));
  }

  private static LocalTime time(Arguments args, int hour) {
    double seconds = args.real(hour + 2);
    if (!(seconds >= 0 && seconds < 60)) {
      throw new DateTimeException("No such second");
    }
    return LocalTime.of(
            Math.toIntExact(args.integer(hour)), Math.toIntExact(args.integer(hour + 1)))
        .plusNanos(Math.min(Math.round(seconds * 1e9), TimeField.MINUTE.nanos() - 1));
  }

  private static Instant sinceEpoch(double seconds) {
    if (Double.isNaN(seconds)) {
      throw new DateTimeException("No such second");
    }
    double whole = Math.floor(seconds);
    return Instant.ofEpochSecond((long) whole, Math.round((seconds - whole) * 1e6) * 1000);
  }

  private static LocalDateTime local(Object time) {
    return switch (time) {
      case LocalDate date -> date.atStartOfDay();
      case LocalTime clock -> LocalDate.EPOCH.atTime(clock);
      case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      default -> (LocalDateTime) time;
    };
  }
}
