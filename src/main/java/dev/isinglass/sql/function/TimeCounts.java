package dev.isinglass.sql.function;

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
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import java.time.Duration;
import java.util.stream.Stream;

/// Sums, means and interpolated percentiles of intervals and points in time, which are computed on
/// counts of their smallest unit. A point counts the microseconds since 1970.
final class TimeCounts {
  private TimeCounts() {}

  static boolean applies(AggregateFunction function, DataType type) {
    boolean interval = type.kind() == Kind.INTERVAL;
    return (function == GeneralAggregates.AVG || function == OrderedAggregates.PERCENTILE_CONT)
        ? interval || Types.isPointInTime(type.kind())
        : interval && function == GeneralAggregates.SUM;
  }

  /// Field by field, since the DOUBLE of `epoch` would round long intervals.
  static Expr count(Block block, Expr time) {
    DataType type = time.type();
    Expr interval =
        type.kind() == Kind.INTERVAL
            ? time
            : Calls.of(Builtin.SUBTRACT, Calls.cast(time, epoch(type).type()), epoch(type));
    Expr shared = block.share(interval, 4);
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
  static Expr time(Expr count, DataType type) {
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
