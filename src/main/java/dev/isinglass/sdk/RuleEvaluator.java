package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a rule on one row as SQL would. An {@link ArithmeticException} is an error that the
 * query would raise; an {@link UnsupportedOperationException} means that only a server can tell.
 */
final class RuleEvaluator {
  private final List<ScalarFunction> functions;

  RuleEvaluator(List<ScalarFunction> functions) {
    this.functions = functions;
  }

  /**
   * Whether two values are one answer: NULL matches NULL and NaN matches NaN, but -0.0 is not 0.0.
   */
  static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    if (a instanceof Number x
        && b instanceof Number y
        && (a instanceof Double || b instanceof Double)) {
      return Double.compare(x.doubleValue(), y.doubleValue()) == 0;
    }
    return order(a, b) == 0;
  }

  /** A column's id is its place in the row. */
  @Nullable Object evaluate(Expr expression, List<@Nullable Object> row) {
    if (expression instanceof Expr.Column column) {
      return row.get(column.id());
    } else if (expression instanceof Expr.Literal literal) {
      return literal.value();
    } else if (expression instanceof Expr.And || expression instanceof Expr.Or) {
      return connect(expression.children(), expression instanceof Expr.Or, row);
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Expr child : expression.children()) {
      parts.add(evaluate(child, row));
    }
    if (expression instanceof Expr.Call call) {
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
      return left instanceof Number a && right instanceof Number b
          ? calculate(arithmetic.operator(), a, b)
          : calculateDays(arithmetic.operator(), left, right);
    }
    return !(Boolean) left;
  }

  /**
   * From left to right, until an operand decides. One that only a server can tell is passed over.
   */
  private @Nullable Boolean connect(
      List<Expr> operands, boolean decisive, List<@Nullable Object> row) {
    boolean nulls = false;
    UnsupportedOperationException unknown = null;
    for (Expr operand : operands) {
      try {
        Object value = evaluate(operand, row);
        if (value == null) {
          nulls = true;
        } else if ((Boolean) value == decisive) {
          return decisive;
        }
      } catch (UnsupportedOperationException untold) {
        unknown = untold;
      } catch (ArithmeticException failure) {
        // The unknown operand may have been its guard.
        throw unknown != null ? unknown : failure;
      }
    }
    if (unknown != null) {
      throw unknown;
    }
    return nulls ? null : Boolean.valueOf(!decisive);
  }

  private @Nullable Object call(String name, List<@Nullable Object> arguments) {
    List<ScalarFunction> overloads =
        functions.stream()
            .filter(
                function ->
                    function.name().equalsIgnoreCase(name)
                        || function.aliases().stream().anyMatch(name::equalsIgnoreCase))
            .toList();
    if (overloads.isEmpty()) {
      return RuleBuiltins.call(name, arguments);
    }
    List<ScalarFunction> fitting =
        overloads.stream().filter(function -> takes(function, arguments)).toList();
    if (fitting.size() != 1) {
      throw RuleBuiltins.unknown(name);
    }
    try {
      return fitting.get(0).call(arguments.toArray());
    } catch (RuntimeException failure) {
      throw new ArithmeticException(name + " throws " + failure);
    }
  }

  private static boolean takes(ScalarFunction function, List<@Nullable Object> arguments) {
    try {
      function.boxed(arguments);
      return true;
    } catch (IllegalArgumentException mismatch) {
      return false;
    }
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
    if (asTimestamp(left) instanceof LocalDateTime a
        && asTimestamp(right) instanceof LocalDateTime b) {
      return a.compareTo(b);
    }
    for (SqlType type : SqlType.values()) {
      if (type.javaClass().isInstance(left) && type.javaClass().isInstance(right)) {
        return type.compare(left, right);
      }
    }
    throw new UnsupportedOperationException(
        "its rule compares " + Text.ofValue(left) + " with " + Text.ofValue(right));
  }

  /** Dates and instants meet timestamps in UTC. Any other value stays as it is. */
  private static Object asTimestamp(Object value) {
    if (value instanceof LocalDate day) {
      return day.atStartOfDay();
    }
    return value instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
        : value;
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

  private static Object calculateDays(
      Expr.Arithmetic.Operator operator, Object left, Object right) {
    boolean subtracts = operator == Expr.Arithmetic.Operator.SUBTRACT;
    if (left instanceof LocalDate day && (subtracts || operator == Expr.Arithmetic.Operator.ADD)) {
      if (right instanceof Long days) {
        return subtracts ? day.minusDays(days) : day.plusDays(days);
      } else if (subtracts && right instanceof LocalDate earlier) {
        return day.toEpochDay() - earlier.toEpochDay();
      }
    }
    throw new UnsupportedOperationException(
        "its rule calculates "
            + Text.ofValue(left)
            + " "
            + operator.symbol()
            + " "
            + Text.ofValue(right));
  }

  private static BigDecimal decimal(Number number) {
    return (BigDecimal) SqlType.DECIMAL.box(number);
  }

  private static boolean isNaN(Object value) {
    return value instanceof Double x && x.isNaN();
  }
}
