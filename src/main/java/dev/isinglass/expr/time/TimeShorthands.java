package dev.isinglass.expr.time;

import static dev.isinglass.expr.Exprs.number;
import static dev.isinglass.expr.Exprs.text;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.number.RoundingFunctions;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What the longer shorthands for dates and times stand for.
public final class TimeShorthands {
  /// The arguments of `make_interval`, by the names that they may be given under.
  public static final List<String> INTERVAL_PARTS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  /// A Monday, so that weeks begin as they do in `date_trunc`.
  private static final Expr BUCKET_ORIGIN = text("2000-01-03");

  private static final Pattern PERCENT_PART = Pattern.compile("(?s)%(-?)(.?)|[^%]++");

  private TimeShorthands() {}

  /// `count` of a unit from the year down, as an interval.
  public static Expr interval(Expr count, TimeField unit) {
    Expr one =
        unit.months() > 0
            ? new Expr.Literal(Period.ofMonths(unit.months()), DataType.INTERVAL_MONTHS)
            : new Expr.Literal(Duration.ofNanos(unit.nanos()), DataType.INTERVAL);
    return Builtin.MULTIPLY.call(one, count);
  }

  /// `make_interval`, in the order of [#INTERVAL_PARTS]
  public static Expr makeInterval(List<Expr> args) {
    List<Expr> terms = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      if (!(args.get(i) instanceof Expr.Literal(Number count, DataType _)
          && count.doubleValue() == 0)) {
        terms.add(interval(args.get(i), TimeField.find(INTERVAL_PARTS.get(i)).orElseThrow()));
      }
    }
    if (terms.stream().map(Expr::type).distinct().count() > 1) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "One interval holds either years and months, or weeks and less; add two in turn");
    }
    return terms.stream()
        .reduce((sum, term) -> Builtin.ADD.call(sum, term))
        .orElse(new Expr.Literal(Duration.ZERO, DataType.INTERVAL));
  }

  /// `time_bucket(stride, time [, origin])`
  public static Expr bucket(List<Expr> args) {
    if (args.getFirst().type().kind() != Kind.INTERVAL_MONTHS) {
      return TimeFunctions.DATE_BIN.call(
          args.get(0), args.get(1), args.size() == 3 ? args.get(2) : BUCKET_ORIGIN);
    }
    return Stream.of(TimeField.MONTH, TimeField.QUARTER, TimeField.YEAR, TimeField.DECADE)
        .filter(
            unit ->
                args.size() == 2
                    && args.getFirst() instanceof Expr.Literal(Period stride, DataType _)
                    && stride.toTotalMonths() == unit.months())
        .findFirst()
        .map(unit -> TimeFunctions.DATE_TRUNC.call(text(unit.sqlName()), args.get(1)))
        .orElseThrow(
            () ->
                new IsinglassException(
                    ErrorCode.UNSUPPORTED,
                    "A bucket of months is 1, 3, 12 or 120 of them, and takes no origin"));
  }

  /// C's format, such as `%Y-%m-%d`, in the patterns of `to_char`.
  public static Expr percentFormat(Expr format) {
    if (ParameterTypes.standsIn(format, DataType.VARCHAR)) {
      return text("");
    }
    if (!(format instanceof Expr.Literal(String given, DataType _))) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "The format must be a text literal, such as '%Y-%m-%d'");
    }
    StringBuilder patterns = new StringBuilder();
    for (Matcher part = PERCENT_PART.matcher(given); part.find(); ) {
      // The quotes also keep two patterns from being read as a third.
      patterns.append(
          part.group(2) == null
              ? '"' + part.group().replace("\\", "\\\\").replace("\"", "\\\"") + '"'
              : (part.group(1).isEmpty() ? "" : "FM") + pattern(part.group(2)) + "\"\"");
    }
    return text(patterns.toString());
  }

  private static String pattern(String letter) {
    return switch (letter) {
      case "Y" -> "YYYY";
      case "y" -> "YY";
      case "m" -> "MM";
      case "b" -> "Mon";
      case "B" -> "FMMonth";
      case "d" -> "DD";
      case "j" -> "DDD";
      case "a" -> "Dy";
      case "A" -> "FMDay";
      case "G" -> "IYYY";
      case "V" -> "IW";
      case "u" -> "ID";
      case "H" -> "HH24";
      case "I" -> "HH12";
      case "p" -> "AM";
      case "M" -> "MI";
      case "S" -> "SS";
      case "f" -> "US";
      case "z" -> "OF";
      case "%" -> "%";
      default ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED,
              "%" + letter + " is not supported; the letters are YymbBdjaAGVuHIpMSfz");
    };
  }

  /// `date_diff(unit, from, to)`
  public static Expr boundariesCrossed(List<Expr> args) {
    TimeField unit = TimeRules.unit(args.getFirst());
    if (unit == TimeField.WEEK) {
      // As in DuckDB, weeks are counted in whole sevens of days, and not by their Mondays.
      return Builtin.DIVIDE.call(
          boundariesCrossed(List.of(text("day"), args.get(1), args.get(2))), number(7));
    }
    Expr from = TimeFunctions.DATE_TRUNC.call(args.getFirst(), args.get(1));
    Expr to = TimeFunctions.DATE_TRUNC.call(args.getFirst(), args.get(2));
    if (unit.months() > TimeField.YEAR.months()
        || (unit.nanos() > 0 && unit.nanos() < TimeField.SECOND.nanos())) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED, "date_diff counts in units from second to year");
    }
    // The starts of calendar units lie within days of a whole number of average months apart.
    long seconds =
        unit.months() > 0 ? unit.months() * 2_629_746L : unit.nanos() / TimeField.SECOND.nanos();
    Expr elapsed = TimeFunctions.EXTRACT.call(text("epoch"), Builtin.SUBTRACT.call(to, from));
    return Coercion.cast(
        RoundingFunctions.ROUND.call(Builtin.DIVIDE.call(elapsed, number(seconds))),
        DataType.BIGINT);
  }

  public static Expr lastDay(List<Expr> args) {
    Expr next =
        Builtin.ADD.call(
            TimeFunctions.DATE_TRUNC.call(text("month"), args.getFirst()),
            new Expr.Literal(Period.ofMonths(1), DataType.INTERVAL_MONTHS));
    return Builtin.SUBTRACT.call(Coercion.cast(next, DataType.DATE), number(1));
  }
}
