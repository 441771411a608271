package dev.isinglass.hooks.pair;

import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What a call's implies hook says about its other arguments, when one row's are constants.
public final class ImpliedRanges {
  private final List<Expr> arguments;
  private final Optional<Expr> rule;

  private ImpliedRanges(List<Expr> arguments, Optional<Expr> rule) {
    this.arguments = arguments;
    this.rule = rule;
  }

  /// Asks the hook.
  ///
  /// @param values those of the edge's own arguments
  public static ImpliedRanges of(Axis.Edge edge, List<@Nullable Object> values, HookGuard guard) {
    InstalledFunction function = PluginFunction.of(edge.call());
    List<Expr> arguments = new ArrayList<>();
    for (var argument : edge.call().args()) {
      int index = arguments.size();
      SqlType type = function.function().argumentType(index);
      if (edge.own().contains(index)) {
        arguments.add(new Expr.Literal(type, values.get(edge.own().indexOf(index))));
      } else if (argument instanceof dev.isinglass.expr.Expr.Literal literal) {
        arguments.add(new Expr.Literal(type, literal.value()));
      } else {
        arguments.add(new Expr.Column(index, function.function().argumentName(index), type));
      }
    }
    if (!function.function().isCalledOnNull() && values.stream().anyMatch(value -> value == null)) {
      return new ImpliedRanges(arguments, Optional.of(Expr.literal(false)));
    }
    return new ImpliedRanges(
        arguments,
        guard.implies(function, arguments, _ -> false).toOptional().map(Implication::expression));
  }

  /// The values of an argument, from the other side, for which the call can be true.
  public Interval of(int argument) {
    Expr.Column column = (Expr.Column) arguments.get(argument);
    Interval all = Interval.all(column.type());
    try {
      return rule.map(condition -> where(condition, column, all)).orElse(all);
    } catch (RuntimeException | StackOverflowError nonsense) {
      return all;
    }
  }

  private static Interval where(Expr condition, Expr.Column column, Interval all) {
    Interval none = Interval.empty(all.type());
    return switch (condition) {
      case Expr.And(List<Expr> terms) ->
          terms.stream()
              .map(term -> where(term, column, all))
              .reduce(all, (a, b) -> a.intersect(b).orElse(none));
      case Expr.Or(List<Expr> terms) ->
          terms.stream().map(term -> where(term, column, all)).reduce(none, Interval::hull);
      case Expr.Literal(SqlType _, Boolean truth) when !truth -> none;
      case Expr.Comparison(var operator, Expr value, Expr.Literal bound)
          when value.equals(column) ->
          compared(operator, bound, true, all);
      case Expr.Comparison(var operator, Expr.Literal bound, Expr value)
          when value.equals(column) ->
          compared(operator, bound, false, all);
      default -> all;
    };
  }

  private static Interval compared(
      Expr.Comparison.Operator operator, Expr.Literal bound, boolean columnFirst, Interval all) {
    Object end = bound.value();
    Interval atMost = Interval.of(bound.type(), null, end);
    Interval atLeast = Interval.of(bound.type(), end, null);
    Interval range =
        switch (operator) {
          case LESS, LESS_OR_EQUAL -> (columnFirst ? atMost : atLeast).values();
          case GREATER, GREATER_OR_EQUAL -> (columnFirst ? atLeast : atMost).values();
          case EQUAL -> Interval.of(bound.type(), end, end).values();
          case NOT_EQUAL -> all;
        };
    // An unbounded integer end stops at the type's limit, which a float can pass.
    if (range.type() == SqlType.BIGINT && all.type() != SqlType.BIGINT) {
      return compared(operator, new Expr.Literal(SqlType.DECIMAL, end), columnFirst, all);
    }
    return all.intersect(range).orElse(Interval.empty(all.type()));
  }
}
