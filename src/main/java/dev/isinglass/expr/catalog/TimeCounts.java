package dev.isinglass.expr.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Sums, means and interpolated percentiles of intervals and points in time, which are computed on
/// counts of their smallest unit. A point counts the microseconds since 1970.
public final class TimeCounts {
  private TimeCounts() {}

  public static boolean applies(AggregateFunction function, DataType type) {
    boolean interval = type.kind() == Kind.INTERVAL;
    return (function == GeneralAggregates.AVG || function == OrderedAggregates.PERCENTILE_CONT)
        ? interval || Types.isPointInTime(type.kind())
        : interval && function == GeneralAggregates.SUM;
  }

  /// Field by field, since the DOUBLE of `epoch` would round long intervals.
  ///
  /// @param share gives what to read four times in the place of a value
  public static Expr count(Expr time, UnaryOperator<Expr> share) {
    DataType type = time.type();
    Expr interval =
        type.kind() == Kind.INTERVAL
            ? time
            : Calls.of(Builtin.SUBTRACT, Calls.cast(time, epoch(type).type()), epoch(type));
    Expr shared = share.apply(interval);
    TimeField unit = unit(type);
    return Stream.of(TimeField.DAY, TimeField.HOUR, TimeField.MINUTE, unit)
        .map(
            field ->
                Calls.of(
                    Builtin.MULTIPLY,
                    Calls.of(TimeFunctions.EXTRACT, Exprs.text(field.sqlName()), shared),
                    Exprs.number(field.nanos() / unit.nanos())))
        .reduce((sum, part) -> Calls.of(Builtin.ADD, sum, part))
        .orElseThrow();
  }

  /// The inverse of [#count], for a value of this type.
  public static Expr time(Expr count, DataType type) {
    Expr unit =
        new Expr.Literal(
            Duration.ofNanos(unit(type).nanos()),
            type.kind() == Kind.INTERVAL ? type : DataType.INTERVAL);
    Expr whole = Calls.cast(Calls.of(RoundingFunctions.ROUND, count), DataType.BIGINT);
    Expr interval = Calls.of(Builtin.MULTIPLY, unit, whole);
    return type.kind() == Kind.INTERVAL ? interval : Calls.of(Builtin.ADD, epoch(type), interval);
  }

  private static TimeField unit(DataType type) {
    return type.equals(DataType.INTERVAL_NANOS) ? TimeField.NANOSECOND : TimeField.MICROSECOND;
  }

  private static Expr epoch(DataType point) {
    DataType type = point.kind() == Kind.TIMESTAMP_TZ ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP;
    return new Expr.Literal(Values.box(type, 0), type);
  }
}
