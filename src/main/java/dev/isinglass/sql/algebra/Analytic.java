package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.PositionFunction;
import java.util.List;
import java.util.function.UnaryOperator;

/// One function of a [LogicalWindow], and the column that it fills.
public record Analytic(
    Variable column, Computation function, List<Variable> args, WindowFrame frame) {
  /// What is computed for each row.
  public sealed interface Computation {
    default String name() {
      return switch (this) {
        case Aggregated aggregated -> aggregated.function.key();
        case Positional positional -> positional.function.declaration().names().getFirst();
      };
    }
  }

  /// An aggregate over the row's frame.
  public record Aggregated(AggregateFunction function, boolean distinct) implements Computation {}

  /// A function of the row's position. Counts and offsets are BIGINT.
  public record Positional(PositionFunction function, boolean ignoreNulls) implements Computation {
    public static final Positional ROW_NUMBER = new Positional(PositionFunction.ROW_NUMBER, false);
  }

  public boolean is(PositionFunction sought) {
    return function instanceof Positional positional && positional.function == sought;
  }

  public List<Expr> reads() {
    return Exprs.concat(args, frame.reached());
  }

  public Analytic rename(UnaryOperator<Variable> renaming) {
    WindowFrame renamed = frame.map(value -> renaming.apply((Variable) value));
    return new Analytic(
        renaming.apply(column), function, args.stream().map(renaming).toList(), renamed);
  }
}
