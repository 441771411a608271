package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.range.BoundsRule;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.MathRanges;
import dev.isinglass.expr.range.NumberRanges;
import dev.isinglass.expr.range.TemporalRanges;
import dev.isinglass.expr.range.TextRanges;
import dev.isinglass.sdk.Expr.Comparison.Operator;
import dev.isinglass.sdk.Interval;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/// Chooses the interval rule for each node of an expression.
final class BoundsCompiler {

  private BoundsCompiler() {}

  static Bounds compile(Expr expr) {
    Interval open = Intervals.open(expr.type());
    return switch (expr) {
      case Expr.Literal literal -> constant(Intervals.point(literal));
      case Expr.Column column -> column(column, open);
      case Expr.Variable _ -> constant(open);
      case Expr.Call(OwnBounds own, List<Expr> args, DataType _) -> over(args, open, own::bounds);
      case Expr.Call call ->
          PluginBounds.hasHook(call) ? pluginCall(call, open) : builtIn(call, open);
    };
  }

  /// Null for a built-in that is volatile, or about which nothing is known.
  static @Nullable BoundsRule rule(Expr.Call call) {
    return switch (call.function()) {
      case Builtin operator -> operator(operator, call);
      case BuiltinFunction function -> function.bounds(call);
      default -> null;
    };
  }

  private static @Nullable BoundsRule operator(Builtin operator, Expr.Call call) {
    DataType type = call.type();
    return switch (operator) {
      case AND -> args -> fold(args, Interval::and);
      case OR -> args -> fold(args, Interval::or);
      case NOT -> args -> args[0].not();
      case IMPLIED -> args -> args[0];
      // A plugin's bounds cannot know where its body throws.
      case TRY -> {
        boolean mayFail = Traits.canFail(call);
        yield args -> Intervals.orNull(args[0], mayFail);
      }
      case IS_NULL -> args -> args[0].isNull();
      case IS_NOT_NULL -> args -> args[0].isNull().not();
      case IS_TRUE -> args -> LogicRanges.isTrue(args[0]);
      case IS_FALSE -> args -> LogicRanges.isTrue(args[0].not());
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> comparison(call);
      case NOT_DISTINCT -> ordered(call, args -> LogicRanges.notDistinct(args[0], args[1]));
      case BETWEEN -> ordered(call, args -> args[0].atLeast(args[1]).and(args[0].atMost(args[2])));
      case IN -> LogicRanges.in(call);
      case CASE -> args -> LogicRanges.choice(args, type);
      case COALESCE -> args -> LogicRanges.coalesce(args, type);
      case NULLIF -> args -> args[0].withNull(true);
      case GREATEST, LEAST ->
          args -> LogicRanges.extreme(args, type, call.function() == Builtin.GREATEST);
      case CAST, TRY_CAST ->
          args -> CastRanges.forward(args[0], call.args().getFirst().type(), type);
      case ADD, SUBTRACT ->
          NumberRanges.allNumeric(call)
              ? NumberRanges.operator(operator, call)
              : TemporalRanges.shift(call);
      case MULTIPLY, DIVIDE, MODULO, NEGATE -> NumberRanges.operator(operator, call);
      case LIKE -> TextRanges.like(call);
      case ILIKE, SIMILAR_TO, CONCATENATE, FIELD, ITEM, SLICE, MAKE_LIST, MAKE_STRUCT, SORT_KEY ->
          null;
    };
  }

  private static Bounds constant(Interval value) {
    return (_, _) -> value;
  }

  private static Bounds column(Expr.Column column, Interval open) {
    if (column.type().kind() == Kind.NULL) {
      return constant(open);
    }
    if (Intervals.isOrdered(column.type())) {
      return (columns, _) -> columns.get(column);
    }
    return (columns, _) -> open.withNull(columns.get(column).mayBeNull());
  }

  private static Bounds builtIn(Expr.Call call, Interval open) {
    Expr inSeconds = TimeDifferences.inSeconds(call);
    if (inSeconds != null) {
      return compile(inSeconds);
    }
    BoundsRule rule = rule(call);
    if (rule == null) {
      return constant(open);
    }
    if (Exprs.isCall(call, Builtin.MULTIPLY)
        && call.args().getFirst() instanceof Expr.Call inner
        && Exprs.isCall(inner, Builtin.MULTIPLY)
        && inner.args().getLast().equals(call.args().getLast())
        && !Exprs.isVolatile(call)
        && NumberRanges.allNumeric(inner)) {
      BoundsRule innerRule = Objects.requireNonNull(rule(inner));
      // `c * x * x` has the sign of c, though neither of its two products is a square.
      return over(
          inner.args(),
          open,
          (values, _) ->
              NumberRanges.withSignOf(
                  values[0], rule.apply(new Interval[] {innerRule.apply(values), values[1]})));
    }
    // The items of an IN are in its rule, sorted.
    return over(
        call.function() == Builtin.IN ? call.args().subList(0, 1) : call.args(),
        open,
        (values, _) -> rule.apply(values));
  }

  private static Bounds pluginCall(Expr.Call call, Interval open) {
    return over(
        call.args(),
        open,
        (values, hooks) ->
            hooks
                .of(PluginFunction.of(call), Arrays.asList(values))
                .map(answer -> Intervals.result(NumberRanges.checked(answer), call.type()))
                .orElse(open));
  }

  private static Bounds over(
      List<Expr> operands, Interval open, BiFunction<Interval[], PluginBounds, Interval> rule) {
    Bounds[] args = operands.stream().map(BoundsCompiler::compile).toArray(Bounds[]::new);
    BitSet fallible = new BitSet();
    for (int index = 0; index < args.length; index++) {
      fallible.set(index, Traits.canFail(operands.get(index)));
    }
    return (columns, hooks) -> {
      Interval[] values = new Interval[args.length];
      // A NULL that may stand for an error must get past COALESCE, IS NULL and the like.
      boolean mayFail = false;
      for (int index = 0; index < args.length; index++) {
        values[index] = args[index].over(columns, hooks);
        mayFail |= fallible.get(index) && values[index].mayBeNull();
      }
      try {
        return Intervals.orNull(rule.apply(values, hooks), mayFail);
      } catch (ArithmeticException | DateTimeException beyondTheType) {
        return open;
      }
    };
  }

  private static Interval fold(Interval[] args, BinaryOperator<Interval> connective) {
    Interval result = args[0];
    for (int index = 1; index < args.length; index++) {
      result = connective.apply(result, args[index]);
    }
    return result;
  }

  private static @Nullable BoundsRule comparison(Expr.Call call) {
    Operator operator = Operator.valueOf(call.function().key());
    Expr left = call.args().getFirst();
    if (operator == Operator.NOT_EQUAL
        && left instanceof Expr.Column
        && left.equals(call.args().get(1))) {
      // `x <> x` is how SQL asks for NaN.
      return ordered(call, args -> MathRanges.isNaN(args[0]));
    }
    return ordered(call, args -> args[0].compare(operator, args[1]));
  }

  /// The rule, if all arguments are of one ordered family.
  private static @Nullable BoundsRule ordered(Expr.Call call, BoundsRule rule) {
    DataType type = call.args().getFirst().type();
    boolean alike = call.args().stream().allMatch(arg -> arg.type().kind() == type.kind());
    return alike && Intervals.isOrdered(type) ? rule : null;
  }
}
