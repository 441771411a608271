package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// The rows around the current one that a window function sees.
public record WindowFrame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /// All rows up to the current one's last peer.
  public static final WindowFrame DEFAULT =
      new WindowFrame(Unit.RANGE, new Unbounded(), new Offset(0), Exclusion.NO_OTHERS);

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /// One end of a frame.
  public sealed interface Bound {}

  /// The partition's first row as a start, its last as an end.
  public record Unbounded() implements Bound {}

  /// This many rows or peer groups after the current one: negative for PRECEDING.
  public record Offset(long distance) implements Bound {}

  /// In a RANGE frame: where the order key reaches the value that the current row gives. In a plan
  /// that value is a variable.
  public record Reaching(Expr value) implements Bound {}

  public List<Expr> reached() {
    return Stream.of(start, end)
        .filter(Reaching.class::isInstance)
        .map(bound -> ((Reaching) bound).value)
        .toList();
  }

  public WindowFrame map(Function<Expr, Variable> column) {
    UnaryOperator<Bound> bound =
        old -> old instanceof Reaching(Expr value) ? new Reaching(column.apply(value)) : old;
    return new WindowFrame(unit, bound.apply(start), bound.apply(end), exclusion);
  }
}
