package dev.isinglass.plan.lower;

import dev.isinglass.column.Field;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.WindowFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// The variable at each position of a physical node's rows: it turns numbers into positions.
final class Positions {
  private final Map<Variable, Integer> positions = new HashMap<>();

  Positions(List<Variable> columns) {
    for (int position = 0; position < columns.size(); position++) {
      positions.putIfAbsent(columns.get(position), position);
    }
  }

  int position(Variable variable) {
    return Objects.requireNonNull(positions.get(variable), "A column was lost");
  }

  List<Integer> of(List<Variable> variables) {
    return variables.stream().map(this::position).toList();
  }

  Expr bind(Expr expr) {
    return References.toColumns(expr, this::position);
  }

  List<SortKey> keys(List<OrderKey> keys) {
    return keys.stream()
        .map(key -> new SortKey(position(key.column()), key.descending(), key.nullsFirst()))
        .toList();
  }

  AggregateCall call(Measure measure, Field result) {
    Variable filter = measure.filter();
    return new AggregateCall(
        measure.function(),
        of(measure.args()),
        measure.distinct(),
        filter == null ? -1 : position(filter),
        keys(measure.order()),
        result);
  }

  WindowCall call(Analytic analytic, Field result) {
    List<Integer> args = of(analytic.args());
    WindowFrame given = analytic.frame();
    WindowCall.Frame frame =
        new WindowCall.Frame(
            WindowCall.Unit.valueOf(given.unit().name()),
            bound(given.start()),
            bound(given.end()),
            WindowCall.Exclusion.valueOf(given.exclusion().name()));
    return switch (analytic.function()) {
      case Analytic.Aggregated(var function, boolean distinct) ->
          new WindowCall.Aggregated(
              new AggregateCall(function, args, distinct, -1, List.of(), result), frame);
      case Analytic.Positional(var function, boolean ignoreNulls) ->
          new WindowCall.Positional(
              WindowCall.Function.valueOf(function.name()), args, ignoreNulls, frame, result);
    };
  }

  private WindowCall.Bound bound(WindowFrame.Bound bound) {
    return switch (bound) {
      case WindowFrame.Unbounded _ -> new WindowCall.Bound.Unbounded();
      case WindowFrame.Offset(long distance) -> new WindowCall.Bound.Offset(distance);
      case WindowFrame.Reaching(Expr value) ->
          new WindowCall.Bound.Reaching(position((Variable) value));
    };
  }
}
