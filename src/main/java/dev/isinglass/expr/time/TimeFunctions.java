package dev.isinglass.expr.time;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.DATE;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.column.DataType.TIME;
import static dev.isinglass.column.DataType.TIMESTAMP;
import static dev.isinglass.column.DataType.TIMESTAMP_TZ;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.boxed;
import static dev.isinglass.expr.function.Implementation.fast;
import static dev.isinglass.expr.function.Implementation.inPlace;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.TimeZones;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.LastValue;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.number.NumberFormat;
import dev.isinglass.expr.range.CalendarRanges;
import dev.isinglass.expr.range.TemporalRanges;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The functions that take apart, build, format and move dates and times.
public final class TimeFunctions {
  public static final BuiltinFunction EXTRACT =
      function(
              "date_part(field, time)",
              "A part of a time; EXTRACT(field FROM time).",
              arity(2, TimeRules::extract))
          .neverFails()
          .propagatesNull()
          .cost(Cost.MODERATE)
          .bindsBy(TimeFunctions::withFieldName)
          .boundsFor(CalendarRanges::extract)
          .runs(call -> fast(TimeFields.extract(call)));

  public static final BuiltinFunction AT_TIME_ZONE =
      function(
              "timezone(zone, time)",
              "To or from a zone's clock; time AT TIME ZONE zone.",
              arity(2, TimeRules::atTimeZone))
          .boundsFor(TemporalRanges::atTimeZone)
          .runs(_ -> atTimeZone());

  public static final BuiltinFunction DATE_TRUNC =
      function(
              "date_trunc(unit, time)",
              "The start of the unit that holds a time.",
              arity(2, TimeRules::dateTrunc))
          .propagatesNull()
          .cost(Cost.MODERATE)
          .bindsBy(TimeFunctions::truncation)
          .boundsFor(CalendarRanges::truncate)
          .runs(call -> fast(TimeFields.truncate(call)));

  public static final BuiltinFunction DATE_BIN =
      function(
              "date_bin(stride, time [, origin])",
              "The start of the stride that holds a time; from 1970 unless given.",
              arity(2, 3, TimeRules::dateBin))
          .cost(Cost.MODERATE)
          .boundsFor(TemporalRanges::bin)
          .runs(call -> TimeFields.bin(call.type()));

  public static final BuiltinFunction AGE_PART =
      function(
              "age_part(field, later, earlier)",
              "EXTRACT(field FROM age(later, earlier)).",
              arity(3, TimeRules::agePart))
          .bindsBy(TimeFunctions::withFieldName)
          .runs(TimeFunctions::agePart);

  public static final BuiltinFunction TO_CHAR =
      function("to_char(time or number, format)", "A value as text.", arity(2, TimeRules::toChar))
          .runs(TimeFunctions::toChar);

  public static final BuiltinFunction TO_TIMESTAMP =
      function(
              "to_timestamp(seconds or text [, format])",
              "The instant of seconds since 1970, or of text in a format.",
              fixed(TIMESTAMP_TZ, DOUBLE).or(fixed(TIMESTAMP_TZ, VARCHAR, VARCHAR)))
          .boundsFor(
              call -> call.args().size() == 1 ? args -> CalendarRanges.sinceEpoch(args[0]) : null)
          .runs(
              call ->
                  call.args().size() == 1
                      ? boxed(args -> sinceEpoch(args.real(0)))
                      : reading(TIMESTAMP_TZ, OffsetDateTime::toInstant));

  public static final List<BuiltinFunction> ALL =
      List.of(
          EXTRACT,
          AT_TIME_ZONE,
          DATE_TRUNC,
          DATE_BIN,
          AGE_PART,
          TO_CHAR,
          TO_TIMESTAMP,
          function("to_date(text, format)", "Reads a date.", fixed(DATE, VARCHAR, VARCHAR))
              .runs(_ -> reading(DATE, OffsetDateTime::toLocalDate)),
          function("make_date(year, month, day)", "A date.", fixed(DATE, BIGINT, BIGINT, BIGINT))
              .boundsFor(CalendarRanges::fromFields)
              .byRow(TimeFunctions::date),
          function(
                  "make_time(hour, minute, second)",
                  "A time of day.",
                  fixed(TIME, BIGINT, BIGINT, DOUBLE))
              .bounds(args -> CalendarRanges.fromClock(args[0], args[1]))
              .byRow(args -> time(args, 0)),
          function(
                  "make_timestamp(year, month, day, hour, minute, second)",
                  "A timestamp.",
                  fixed(TIMESTAMP, BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE))
              .boundsFor(CalendarRanges::fromFields)
              .byRow(args -> date(args).atTime(time(args, 3))));

  private TimeFunctions() {}

  /// The call with its first argument, a field or unit, in the one spelling that [TimeField#of]
  /// reads.
  private static Expr withFieldName(BuiltinFunction function, List<Expr> args) {
    Expr.Call call = function.coerced(args);
    List<Expr> named = new ArrayList<>(call.args());
    named.set(0, Exprs.text(TimeRules.unit(args.getFirst()).sqlName()));
    return call.withArgs(named);
  }

  /// A third argument is the zone on whose clock the time is cut.
  private static Expr truncation(BuiltinFunction function, List<Expr> args) {
    if (args.size() != 3 || Exprs.isVolatile(args.get(2))) {
      return withFieldName(function, args);
    }
    Expr time = args.get(1);
    Expr zone = args.get(2);
    Expr clock =
        AT_TIME_ZONE.call(
            zone,
            time.type().kind() == Kind.TIMESTAMP_TZ ? time : Coercion.cast(time, TIMESTAMP_TZ));
    return AT_TIME_ZONE.call(zone, function.call(args.getFirst(), clock));
  }

  private static Implementation atTimeZone() {
    LastValue<String, ZoneId> zone = new LastValue<>(TimeFunctions::zone);
    return boxed(
        args ->
            args.get(1) instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, zone.of(args.text(0)))
                : TimeZones.instant((LocalDateTime) args.get(1), zone.of(args.text(0))));
  }

  private static Implementation agePart(Expr.Call call) {
    TimeField field = TimeField.of(call);
    return boxed(args -> Ages.field(field, local(args.get(1)), local(args.get(2))));
  }

  private static Implementation toChar(Expr.Call call) {
    if (call.args().getFirst().type().kind().isNumeric()) {
      LastValue<String, NumberFormat> format = new LastValue<>(NumberFormat::new);
      return boxed(args -> format.of(args.text(1)).write(args.get(0)));
    }
    DataType type = call.args().getFirst().type();
    LastValue<String, TimeWriter> writer =
        new LastValue<>(format -> new TimeWriter(new TimeFormat(format), type));
    return inPlace((args, out) -> writer.of(args.text(1)).write(args.integer(0), out));
  }

  /// Reads text by a format, and keeps this part of it.
  private static Implementation reading(DataType type, Function<OffsetDateTime, Object> part) {
    LastValue<String, TimeFormat> format = new LastValue<>(TimeFormat::new);
    LastValue<String, Optional<TimeLayout>> layout =
        new LastValue<>(text -> Optional.ofNullable(TimeLayout.of(format.of(text))));
    return boxed(args -> part.apply(format.of(args.text(1)).read(args.text(0))))
        .tryingFirst(
            (args, out) -> {
              Optional<TimeLayout> fixed = layout.of(args.text(1));
              if (fixed.isPresent()) {
                fixed.get().read(args.bytes(0), args.start(0), args.end(0), type, out);
              }
            });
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

  private static LocalDate date(RowArguments args) {
    return LocalDate.of(
        Math.toIntExact(args.integer(0)),
        Math.toIntExact(args.integer(1)),
        Math.toIntExact(args.integer(2)));
  }

  private static LocalTime time(RowArguments args, int hour) {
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
