package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TimeField;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// `sum` and `avg` of intervals, which are computed on their number of microseconds.
final class IntervalSums {
  private IntervalSums() {}

  static boolean applies(AggregateFunction function, List<Expr> args) {
    return (function == AggregateFunction.SUM || function == AggregateFunction.AVG)
        && args.size() == 1
        && args.getFirst().type().equals(DataType.INTERVAL);
  }

  /// Field by field, since the DOUBLE of `epoch` would round long intervals.
  static Expr microseconds(Block block, Expr interval) {
    Expr shared = block.share(interval, 4);
    return Stream.of(TimeField.DAY, TimeField.HOUR, TimeField.MINUTE, TimeField.MICROSECOND)
        .map(
            field ->
                Calls.of(
                    Builtin.MULTIPLY,
                    Calls.of(Builtin.EXTRACT, Literals.text(field.sqlName()), shared),
                    Literals.integer(field.nanos() / TimeField.MICROSECOND.nanos())))
        .reduce((sum, part) -> Calls.of(Builtin.ADD, sum, part))
        .orElseThrow();
  }

  static Expr interval(Expr microseconds) {
    Duration unit = Duration.ofNanos(TimeField.MICROSECOND.nanos());
    return Calls.of(Builtin.MULTIPLY, new Expr.Literal(unit, DataType.INTERVAL), microseconds);
  }
}
