package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.TextRanges;
import dev.isinglass.sdk.Expr.And;
import dev.isinglass.sdk.Expr.Arithmetic;
import dev.isinglass.sdk.Expr.Call;
import dev.isinglass.sdk.Expr.Column;
import dev.isinglass.sdk.Expr.Comparison;
import dev.isinglass.sdk.Expr.IsNull;
import dev.isinglass.sdk.Expr.Literal;
import dev.isinglass.sdk.Expr.Not;
import dev.isinglass.sdk.Expr.Or;
import dev.isinglass.sdk.ImpliesContext;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// One conversation with an implies hook: shows it the arguments in the SDK's expression model,
/// answers its questions, and reads its rule back.
///
/// A part that the hook passes on unchanged comes back as the very expression that it stood for.
final class RuleExchange implements ImpliesContext {
  private final KnownFunctions known;
  private final IntFunction<String> names;
  private final IdentityHashMap<dev.isinglass.sdk.Expr, Expr> originals = new IdentityHashMap<>();
  private final Map<Expr, Column> opaque = new HashMap<>();

  RuleExchange(KnownFunctions known, IntFunction<String> names) {
    this.known = known;
    this.names = names;
  }

  @Override
  public boolean knows(String name) {
    return known.knows(name);
  }

  @Override
  public Optional<List<dev.isinglass.sdk.Expr>> argumentsOf(
      dev.isinglass.sdk.Expr expression, String name) {
    Expr original = originals.get(expression);
    if (original == null) {
      return ImpliesContext.super.argumentsOf(expression, name);
    }
    return known.argumentsOf(original, name).filter(RuleExchange::haveSdkTypes).map(this::show);
  }

  /// The expressions must be of types that the SDK has.
  List<dev.isinglass.sdk.Expr> show(List<Expr> exprs) {
    return exprs.stream().map(this::show).toList();
  }

  /// @throws RuntimeException if the rule makes no sense
  Expr read(dev.isinglass.sdk.Expr rule) {
    Expr original = originals.get(rule);
    if (original != null) {
      return original;
    }
    List<Expr> parts = rule.children().stream().map(this::read).toList();
    return switch (rule) {
      case Column column ->
          opaque.entrySet().stream()
              .filter(entry -> entry.getValue().equals(column))
              .findAny()
              .orElseThrow(
                  () -> new IllegalArgumentException("it was not given the column " + column))
              .getKey();
      case Literal(SqlType type, Object value) -> constant(value, type);
      case Comparison comparison ->
          Builtin.valueOf(comparison.operator().name())
              .call(parts.stream().map(RuleExchange::asDouble).toList());
      case Arithmetic arithmetic ->
          Builtin.valueOf(arithmetic.operator().name())
              .call(parts.stream().map(RuleExchange::widened).toList());
      case And _ -> Exprs.and(parts.stream().map(RuleExchange::condition).toList());
      case Or _ -> Exprs.or(parts.stream().map(RuleExchange::condition).toList());
      case Not _ -> Exprs.predicate(Builtin.NOT, condition(parts.getFirst()));
      case IsNull _ -> Exprs.predicate(Builtin.IS_NULL, parts.getFirst());
      case Call call ->
          known.call(
              call.name(),
              call.name().equalsIgnoreCase("abs")
                  ? parts.stream().map(RuleExchange::widened).toList()
                  : parts);
    };
  }

  private dev.isinglass.sdk.Expr show(Expr expr) {
    SqlType type = Intervals.sqlType(expr.type()).orElseThrow();
    dev.isinglass.sdk.Expr shown =
        switch (expr) {
          case Expr.Literal literal -> new Literal(type, literal.value());
          case Expr.Call call when Exprs.isPluginCall(call) ->
              new Call(call.function().sqlName(), show(call.args()));
          case Expr.Call call when haveSdkTypes(call.args()) -> showCall(call);
          default -> null;
        };
    if (shown == null) {
      shown =
          opaque.computeIfAbsent(
              expr, _ -> new Column(opaque.size(), SqlText.of(expr, names), type));
    }
    originals.put(shown, expr);
    return shown;
  }

  /// Null where the model cannot say what the call does.
  private dev.isinglass.sdk.@Nullable Expr showCall(Expr.Call call) {
    Callee function = call.function();
    List<dev.isinglass.sdk.Expr> args = show(call.args());
    if (function instanceof Builtin operator && operator.isComparison()) {
      return new Comparison(Comparison.Operator.valueOf(function.key()), args.get(0), args.get(1));
    }
    // REAL and DECIMAL arithmetic rounds in ways that the model does not show.
    boolean plain =
        call.type().kind() == Kind.DOUBLE
            || (call.type().kind().isInteger()
                && call.args().stream().allMatch(arg -> arg.type().kind().isInteger()));
    List<String> spellings = ((DeclaredCallee) function).declaration().names();
    return switch (function) {
      case Builtin.AND -> new And(args);
      case Builtin.OR -> new Or(args);
      case Builtin.NOT -> new Not(args.getFirst());
      case Builtin.IS_NULL -> new IsNull(args.getFirst());
      case Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.DIVIDE ->
          plain
              ? new Arithmetic(
                  Arithmetic.Operator.valueOf(function.key()), args.get(0), args.get(1))
              : null;
      default -> spellings.isEmpty() ? null : new Call(spellings.getFirst(), args);
    };
  }

  /// In the narrowest scale or time unit that holds it exactly.
  private static Expr constant(@Nullable Object value, SqlType type) {
    if (value instanceof String text && !TextRanges.isWellFormed(text)) {
      throw new IllegalArgumentException("a string in it holds half of a surrogate pair");
    }
    Kind kind = Kind.valueOf(type.name());
    int nanos =
        kind.isTimestamp() && value instanceof TemporalAccessor time
            ? time.get(ChronoField.NANO_OF_SECOND)
            : 0;
    DataType exact;
    if (kind == Kind.DECIMAL) {
      BigDecimal decimal = value instanceof BigDecimal given ? given : BigDecimal.ZERO;
      int scale = Math.max(0, decimal.scale());
      exact =
          DataType.decimal(Math.max(scale, decimal.precision() - decimal.scale() + scale), scale);
    } else {
      exact =
          kind.isTimestamp()
              ? Types.timed(kind, nanos % 1000 == 0 ? 6 : 9)
              : new DataType(kind, 0, 0, List.of());
    }
    Object fitted = value == null ? null : Casts.fit(value, exact);
    if (fitted == null && value != null) {
      throw new IllegalArgumentException(value + " is out of range for " + exact);
    }
    return new Expr.Literal(fitted, exact);
  }

  /// A Java body sees a REAL as a double. So must its rule: SQL would round the other side to REAL.
  private static Expr asDouble(Expr operand) {
    return operand.type().kind() == Kind.REAL ? Coercion.cast(operand, DataType.DOUBLE) : operand;
  }

  /// It sees an INTEGER as a long too, so that `w * h` is beyond 2^31 where SQL would overflow.
  private static Expr widened(Expr operand) {
    return operand.type().kind().isInteger()
        ? Coercion.cast(operand, DataType.BIGINT)
        : asDouble(operand);
  }

  private static Expr condition(Expr expr) {
    if (expr.type().kind() != Kind.BOOLEAN) {
      throw new IllegalArgumentException("it uses a " + expr.type() + " as a condition");
    }
    return expr;
  }

  private static boolean haveSdkTypes(List<Expr> exprs) {
    return exprs.stream().allMatch(expr -> Intervals.isOrdered(expr.type()));
  }
}
