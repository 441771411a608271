package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.PositionFunction;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// One function of a [LogicalWindow], and the column that it fills.
public record Analytic(
    Variable column, Computation function, List<Variable> args, WindowFrame frame) {
  /// What is computed for each row.
  public sealed interface Computation {}

  /// An aggregate over the row's frame.
  public record Aggregated(AggregateFunction function, boolean distinct) implements Computation {}

  /// A function of the row's position. Counts and offsets are BIGINT.
  public record Positional(PositionFunction function, boolean ignoreNulls) implements Computation {}

  public boolean is(PositionFunction sought) {
    return function instanceof Positional positional && positional.function == sought;
  }

  public List<Variable> reads() {
    return Exprs.concat(
        args,
        Stream.of(frame.start(), frame.end())
            .filter(WindowFrame.Reaching.class::isInstance)
            .map(bound -> ((WindowFrame.Reaching) bound).column())
            .toList());
  }

  public Analytic rename(UnaryOperator<Variable> renaming) {
    UnaryOperator<WindowFrame.Bound> bound =
        old ->
            old instanceof WindowFrame.Reaching(Variable reached)
                ? new WindowFrame.Reaching(renaming.apply(reached))
                : old;
    return new Analytic(
        renaming.apply(column),
        function,
        args.stream().map(renaming).toList(),
        new WindowFrame(
            frame.unit(), bound.apply(frame.start()), bound.apply(frame.end()), frame.exclusion()));
  }
}
