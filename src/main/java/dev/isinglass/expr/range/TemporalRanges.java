package dev.isinglass.expr.range;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeZones;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Interval rules for dates and timestamps, all worked out on `LocalDateTime`s in UTC.
public final class TemporalRanges {
  /// The years that every type can hold; nanosecond timestamps end soonest.
  private static final int FIRST_SAFE_YEAR = 1678;

  private static final int LAST_SAFE_YEAR = 2261;

  /// Thirty million years from 1970, which no type reaches.
  private static final long ENDLESS_SECONDS = 1_000_000_000_000_000L;

  private TemporalRanges() {}

  public static boolean isMoment(DataType type) {
    return type.kind() == Kind.DATE || type.kind().isTimestamp();
  }

  /// The same moments in another type: days rounded down, microseconds outward.
  public static Interval convert(Interval x, DataType type) {
    if (!x.hasValues()) {
      return Intervals.empty(type).withNull(x.mayBeNull());
    }
    return Interval.of(
            Intervals.open(type).type(), end(x.low(), type, false), end(x.high(), type, true))
        .withNull(x.mayBeNull());
  }

  /// As [#convert], with NULL for the error of a moment that the type may not hold.
  public static Interval result(Interval x, DataType type) {
    return Intervals.orNull(
        convert(x, type), x.hasValues() && !(isSafe(x.low()) && isSafe(x.high())));
  }

  /// The moments that a cast to the type can turn into one of `wanted`.
  public static Interval beforeRounding(Interval wanted, DataType type) {
    return type.kind() == Kind.DATE
        ? map(wanted, time -> time, time -> time.plusDays(1))
        : map(
            wanted,
            time -> time.minus(1, ChronoUnit.MICROS),
            time -> time.plus(1, ChronoUnit.MICROS));
  }

  /// A moment plus or minus a constant, or a date minus a date.
  public static @Nullable BoundsRule shift(Expr.Call call) {
    if (call.args().stream().allMatch(arg -> arg.type().kind() == Kind.DATE)) {
      return args ->
          args[0].hasValues() && args[1].hasValues()
              ? daysBetween(args[0], args[1], call.type())
              : Intervals.onlyNull(call.type());
    }
    int moment = movedArgument(call);
    if (moment < 0) {
      return null;
    }
    return args -> result(moved(args[moment], call, 1), call.type());
  }

  /// Which argument of an addition or subtraction is a moment moved by a constant, or -1.
  public static int movedArgument(Expr.Call call) {
    int moment = isMoment(call.args().getFirst().type()) ? 0 : 1;
    boolean moves =
        isMoment(call.type())
            && isMoment(call.args().get(moment).type())
            && (moment == 0 || call.function() == Builtin.ADD)
            && call.args().get(1 - moment) instanceof Expr.Literal(Object amount, _)
            && (amount instanceof Duration
                || amount instanceof Period
                || (amount instanceof Long && call.type().kind() == Kind.DATE));
    return moves ? moment : -1;
  }

  /// Moves `x` as the call does (`direction` 1), or finds what the call moves to `x` (-1).
  public static Interval moved(Interval x, Expr.Call call, int direction) {
    long sign = call.function() == Builtin.ADD ? direction : -direction;
    Object amount = ((Expr.Literal) call.args().get(1 - movedArgument(call))).value();
    if (amount instanceof Period period) {
      // Months keep no order within a day: 30 January 23:00 lands after 31 January 01:00. And up to
      // four days land on the last of a shorter month.
      long months = sign * period.toTotalMonths();
      int days = direction > 0 ? 1 : 4;
      return map(
          x,
          time -> midnight(time).plusMonths(months),
          time -> midnight(time).plusMonths(months).plusDays(days));
    }
    Duration length =
        (amount instanceof Long days
                ? Duration.ofDays(days)
                : (Duration) Objects.requireNonNull(amount))
            .multipliedBy(sign);
    return map(x, time -> time.plus(length), time -> time.plus(length));
  }

  /// A bin starts less than one stride before its values, wherever the origin is.
  public static @Nullable BoundsRule bin(Expr.Call call) {
    if (!(call.args().getFirst() instanceof Expr.Literal(Duration stride, _))
        || !stride.isPositive()
        || !isMoment(call.args().get(1).type())
        || !isMoment(call.type())) {
      return null;
    }
    return args ->
        Intervals.orNull(
            result(map(args[1], time -> time.minus(stride), time -> time), call.type()),
            args[args.length - 1].mayBeNull());
  }

  /// No zone's clock is more than 18 hours from UTC.
  public static @Nullable BoundsRule atTimeZone(Expr.Call call) {
    if (!(call.args().getFirst() instanceof Expr.Literal(String name, _))
        || !isMoment(call.args().get(1).type())) {
      return null;
    }
    ZoneId zone = TimeZones.find(name);
    if (zone == null) {
      return null;
    }
    long reach = zone.normalized().equals(ZoneOffset.UTC) ? 0 : ZoneOffset.MAX.getTotalSeconds();
    return args ->
        result(
            map(args[1], time -> time.minusSeconds(reach), time -> time.plusSeconds(reach)),
            call.type());
  }

  /// The days from one date to another.
  private static Interval daysBetween(Interval later, Interval earlier, DataType type) {
    if (!(later.low() instanceof LocalDate least
        && later.high() instanceof LocalDate most
        && earlier.low() instanceof LocalDate first
        && earlier.high() instanceof LocalDate last)) {
      return Intervals.open(type);
    }
    Interval days =
        Interval.of(ChronoUnit.DAYS.between(last, least), ChronoUnit.DAYS.between(first, most));
    return Intervals.result(days.values().withNull(later.mayBeNull() || earlier.mayBeNull()), type);
  }

  static Interval map(
      Interval x, UnaryOperator<LocalDateTime> lower, UnaryOperator<LocalDateTime> upper) {
    if (!x.hasValues()) {
      return x;
    }
    LocalDateTime low = local(x.low());
    LocalDateTime high = local(x.high());
    return Interval.of(
            SqlType.TIMESTAMP,
            low == null ? null : lower.apply(low),
            high == null ? null : upper.apply(high))
        .withNull(x.mayBeNull());
  }

  private static @Nullable Object end(@Nullable Object moment, DataType type, boolean upward) {
    LocalDateTime time = local(moment);
    if (time == null) {
      return null;
    }
    if (type.kind() == Kind.DATE) {
      return time.toLocalDate();
    }
    if (type.precision() == DataType.TIMESTAMP.precision()) {
      time = (upward ? time.plusNanos(999) : time).truncatedTo(ChronoUnit.MICROS);
    }
    return type.kind() == Kind.TIMESTAMP ? time : time.toInstant(ZoneOffset.UTC);
  }

  /// Whether an end exists and lies in years that every type can hold.
  public static boolean isSafe(@Nullable Object moment) {
    LocalDateTime time = local(moment);
    return time != null && time.getYear() >= FIRST_SAFE_YEAR && time.getYear() <= LAST_SAFE_YEAR;
  }

  /// Null for an unbounded end, which a hook may also write as `Instant.MAX` or the like.
  static @Nullable LocalDateTime local(@Nullable Object moment) {
    LocalDateTime time =
        switch (moment) {
          case LocalDate day -> day.atStartOfDay();
          case Instant instant ->
              Math.abs(instant.getEpochSecond()) > ENDLESS_SECONDS
                  ? null
                  : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
          case null, default -> (LocalDateTime) moment;
        };
    return time == null || Math.abs(time.toEpochSecond(ZoneOffset.UTC)) > ENDLESS_SECONDS
        ? null
        : time;
  }

  static LocalDateTime midnight(LocalDateTime time) {
    return time.truncatedTo(ChronoUnit.DAYS);
  }
}
