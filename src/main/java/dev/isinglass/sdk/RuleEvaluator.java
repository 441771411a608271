package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a rule on one row as SQL would. An {@link ArithmeticException} is an error that the
 * query would raise; an {@link UnsupportedOperationException} means that only a server can tell.
 */
final class RuleEvaluator {
  private static final Map<String, DoubleUnaryOperator> BUILT_IN =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    BUILT_IN.put("abs", Math::abs);
    BUILT_IN.put("floor", Math::floor);
    BUILT_IN.put("ceil", Math::ceil);
  }

  private final List<ScalarFunction> functions;

  RuleEvaluator(List<ScalarFunction> functions) {
    this.functions = functions;
  }

  /** Whether two values are one answer: NULL matches NULL, and NaN matches NaN. */
  static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return order(a, b) == 0;
  }

  /** A column's id is its place in the row. */
  @Nullable Object evaluate(Expr expression, List<@Nullable Object> row) {
    if (expression instanceof Expr.Column column) {
      return row.get(column.id());
    } else if (expression instanceof Expr.Literal literal) {
      return literal.value();
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Expr child : expression.children()) {
      parts.add(evaluate(child, row));
    }
    if (expression instanceof Expr.And) {
      return connect(parts, false);
    } else if (expression instanceof Expr.Or) {
      return connect(parts, true);
    } else if (expression instanceof Expr.Call call) {
      return call(call.name(), parts);
    }
    Object left = parts.get(0);
    Object right = parts.get(parts.size() - 1);
    if (expression instanceof Expr.IsNull) {
      return left == null;
    } else if (left == null || right == null) {
      return null;
    } else if (expression instanceof Expr.Comparison comparison) {
      return compare(comparison.operator(), left, right);
    } else if (expression instanceof Expr.Arithmetic arithmetic) {
      return calculate(arithmetic.operator(), (Number) left, (Number) right);
    }
    return !(Boolean) left;
  }

  private static @Nullable Boolean connect(List<@Nullable Object> parts, boolean decisive) {
    boolean unknown = false;
    for (Object part : parts) {
      if (part == null) {
        unknown = true;
      } else if ((Boolean) part == decisive) {
        return decisive;
      }
    }
    return unknown ? null : Boolean.valueOf(!decisive);
  }

  private @Nullable Object call(String name, List<@Nullable Object> arguments) {
    List<ScalarFunction> overloads =
        functions.stream()
            .filter(function -> function.accepts(arguments.size()))
            .filter(
                function ->
                    function.name().equalsIgnoreCase(name)
                        || function.aliases().stream().anyMatch(name::equalsIgnoreCase))
            .toList();
    if (overloads.size() == 1) {
      return overloads.get(0).call(arguments.toArray());
    }
    DoubleUnaryOperator builtIn = BUILT_IN.get(name);
    if (builtIn != null && arguments.size() == 1 && arguments.get(0) instanceof Double x) {
      return builtIn.applyAsDouble(x);
    }
    throw new UnsupportedOperationException("the verifier cannot evaluate its call of " + name);
  }

  private static boolean compare(Expr.Comparison.Operator operator, Object left, Object right) {
    int order = order(left, right);
    if (isNaN(left) || isNaN(right)) {
      return operator == Expr.Comparison.Operator.NOT_EQUAL;
    }
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }

  private static int order(Object left, Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      return a instanceof Double || b instanceof Double
          ? SqlType.DOUBLE.compare(a.doubleValue(), b.doubleValue())
          : decimal(a).compareTo(decimal(b));
    }
    for (SqlType type : SqlType.values()) {
      if (type.javaClass().isInstance(left) && type.javaClass().isInstance(right)) {
        return type.compare(left, right);
      }
    }
    throw new UnsupportedOperationException(
        "its rule compares " + Text.ofValue(left) + " with " + Text.ofValue(right));
  }

  private static Object calculate(Expr.Arithmetic.Operator operator, Number left, Number right) {
    if (left instanceof Double || right instanceof Double) {
      double a = left.doubleValue();
      double b = right.doubleValue();
      return switch (operator) {
        case ADD -> a + b;
        case SUBTRACT -> a - b;
        case MULTIPLY -> a * b;
        case DIVIDE -> a / b;
      };
    }
    BigDecimal a = decimal(left);
    BigDecimal b = decimal(right);
    boolean whole = left instanceof Long && right instanceof Long;
    BigDecimal result =
        switch (operator) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> whole ? a.divideToIntegralValue(b) : a.divide(b, MathContext.DECIMAL128);
        };
    return whole ? (Object) result.longValueExact() : result;
  }

  private static BigDecimal decimal(Number number) {
    return (BigDecimal) SqlType.DECIMAL.box(number);
  }

  private static boolean isNaN(Object value) {
    return value instanceof Double x && x.isNaN();
  }
}
