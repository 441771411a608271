package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.TemporalRanges;
import dev.isinglass.sdk.Interval;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Backward interval analysis: what the columns must hold in a row for which some conditions are
/// true. It goes from a comparison down through casts, negation, arithmetic with a constant and the
/// plugins' propagate hooks.
public final class ColumnRanges implements Bounds.Columns {
  /// The way to the propagate hooks.
  @FunctionalInterface
  interface Inverter {
    Optional<List<Interval>> propagate(Expr.Call call, Interval output, List<Interval> arguments);
  }

  private final Map<Expr.Column, Interval> ranges;
  private final PluginBounds bounds;
  private final Inverter inverter;
  private final Bounds.Columns start;
  private final Function<Expr, Bounds> compiler;
  private boolean impossible;

  ColumnRanges(PluginBounds bounds, Inverter inverter) {
    this(column -> Intervals.open(column.type()), Bounds::of, bounds, inverter);
  }

  /// @param start what is known of the columns to begin with
  ColumnRanges(
      Bounds.Columns start,
      Function<Expr, Bounds> compiler,
      PluginBounds bounds,
      Inverter inverter) {
    this.start = start;
    this.compiler = compiler;
    this.ranges = new LinkedHashMap<>();
    this.bounds = bounds;
    this.inverter = inverter;
  }

  /// The ranges that the conditions set without any hook.
  public static Map<Expr.Column, Interval> of(List<Expr> conditions) {
    ColumnRanges ranges = new ColumnRanges(PluginBounds.NONE, (_, _, _) -> Optional.empty());
    conditions.forEach(ranges::assume);
    return ranges.ranges;
  }

  @Override
  public Interval get(Expr.Column column) {
    Interval range = ranges.get(column);
    return range == null ? start.get(column) : range;
  }

  ColumnRanges copy() {
    ColumnRanges copy = new ColumnRanges(start, compiler, bounds, inverter);
    copy.ranges.putAll(ranges);
    copy.impossible = impossible;
    return copy;
  }

  /// The columns that have been narrowed.
  Map<Expr.Column, Interval> narrowed() {
    return ranges;
  }

  /// Whether no row can meet all that was assumed.
  boolean isImpossible() {
    return impossible;
  }

  /// Conditions that state what is known here and was not in `earlier`.
  List<Expr> newSince(ColumnRanges earlier) {
    if (impossible) {
      return List.of(Expr.FALSE);
    }
    List<Expr> conditions = new ArrayList<>();
    ranges.forEach(
        (column, range) ->
            conditions.addAll(RangeConditions.of(column, range, earlier.get(column))));
    return conditions;
  }

  /// What the expression can give in the rows that are left.
  Interval valuesOf(Expr expr) {
    return compiler.apply(expr).over(this, bounds);
  }

  /// Leaves only the rows for which the condition is true.
  void assume(Expr condition) {
    if (impossible || Exprs.isVolatile(condition)) {
      return;
    }
    if (!(condition instanceof Expr.Call call) || Exprs.isPluginCall(call)) {
      narrow(condition, Interval.point(true));
      return;
    }
    List<Expr> args = call.args();
    switch (call.function()) {
      case Builtin.AND, Builtin.IMPLIED, Builtin.IS_TRUE, Builtin.TRY -> args.forEach(this::assume);
      case Builtin.LESS, Builtin.LESS_OR_EQUAL -> order(args.get(0), args.get(1));
      case Builtin.GREATER, Builtin.GREATER_OR_EQUAL -> order(args.get(1), args.get(0));
      case Builtin.BETWEEN -> {
        order(args.get(1), args.get(0));
        order(args.get(0), args.get(2));
      }
      case Builtin.EQUAL, Builtin.IN -> {
        among(args.getFirst(), args.subList(1, args.size()));
        if (args.size() == 2) {
          among(args.get(1), args.subList(0, 1));
        }
      }
      case Builtin.IS_NOT_NULL ->
          narrow(args.getFirst(), Intervals.open(args.getFirst().type()).withNull(false));
      default -> {}
    }
  }

  /// Strict comparisons give closed ranges too, which is outward.
  private void order(Expr lesser, Expr greater) {
    if (!comparable(lesser, greater)) {
      return;
    }
    Interval above = valuesOf(greater);
    narrow(
        lesser,
        above.hasValues()
            ? Interval.of(above.type(), null, above.high()).values()
            : above.values());
    if (!(greater instanceof Expr.Literal)) {
      Interval below = valuesOf(lesser);
      narrow(
          greater,
          below.hasValues()
              ? Interval.of(below.type(), below.low(), null).values()
              : below.values());
    }
  }

  private void among(Expr value, List<Expr> items) {
    if (!(value instanceof Expr.Literal)
        && items.stream().allMatch(item -> comparable(value, item))) {
      narrow(
          value,
          items.stream()
              .map(this::valuesOf)
              .reduce(Intervals.empty(value.type()), Interval::hull)
              .values());
    }
  }

  private static boolean comparable(Expr a, Expr b) {
    return a.type().kind() == b.type().kind() && Intervals.isOrdered(a.type());
  }

  /// Leaves only the rows in which the expression gives a wanted value.
  void narrow(Expr expr, Interval wanted) {
    impossible |= wanted.isEmpty();
    if (impossible || !Intervals.isOrdered(expr.type())) {
      return;
    }
    switch (expr) {
      case Expr.Literal _, Expr.Variable _ -> {}
      case Expr.Column column -> {
        Interval range = Intervals.intersection(get(column), wanted);
        impossible = range.isEmpty();
        ranges.put(column, range);
      }
      case Expr.Call call -> {
        try {
          inverses(call, wanted).forEach(inverse -> narrow(inverse.argument(), inverse.values()));
        } catch (ArithmeticException | DateTimeException beyondTheType) {
          // The arguments stay as wide as they were.
        }
      }
    }
  }

  private List<Inverses.Inverse> inverses(Expr.Call call, Interval wanted) {
    if (!Exprs.isPluginCall(call)) {
      return Inverses.of(call, wanted).stream().toList();
    }
    List<Expr> args = call.args();
    DataType type = call.type();
    // The engine rounds a body's timestamp to its column's unit, which the hook cannot know.
    Interval output =
        type.kind().isTimestamp()
            ? TemporalRanges.convert(TemporalRanges.beforeRounding(wanted, type), type)
            : wanted;
    // A join asks this for every few rows, so it does without streams.
    List<Interval> known = new ArrayList<>(args.size());
    for (Expr arg : args) {
      known.add(valuesOf(arg));
    }
    List<Inverses.Inverse> inverses = new ArrayList<>(args.size());
    for (Interval values : inverter.propagate(call, output, known).orElse(List.of())) {
      Expr arg = args.get(inverses.size());
      inverses.add(new Inverses.Inverse(arg, Intervals.roundOutward(values, arg.type())));
    }
    return inverses;
  }
}
