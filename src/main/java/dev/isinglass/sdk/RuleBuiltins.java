package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The server's built-in functions that the verifier can evaluate, as {@link RuleEvaluator} does.
 */
final class RuleBuiltins {
  private static final Set<String> OF_NUMBER = Set.of("abs", "floor", "ceil");
  private static final Set<String> OF_FLOAT = Set.of("sqrt", "ln", "isnan");
  private static final Set<String> OF_TWO_TEXTS = Set.of("starts_with", "ends_with", "contains");

  private RuleBuiltins() {}

  static @Nullable Object call(String spelling, List<@Nullable Object> arguments) {
    String name = spelling.toLowerCase(Locale.ROOT);
    boolean unary = OF_NUMBER.contains(name) || OF_FLOAT.contains(name) || name.equals("length");
    if (arguments.size() != (unary ? 1 : 2) || !(unary || OF_TWO_TEXTS.contains(name))) {
      throw unknown(name);
    }
    if (arguments.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    Object first = arguments.get(0);
    if (first instanceof Number number) {
      return number instanceof Double || OF_FLOAT.contains(name)
          ? ofFloat(name, number.doubleValue())
          : ofExact(name, number);
    }
    if (first instanceof String text
        && arguments.get(arguments.size() - 1) instanceof String last) {
      return ofText(name, text, last);
    }
    throw unknown(name);
  }

  static UnsupportedOperationException unknown(String name) {
    return new UnsupportedOperationException("the verifier cannot evaluate its call of " + name);
  }

  private static Object ofFloat(String name, double x) {
    if ((name.equals("sqrt") && x < 0) || (name.equals("ln") && x <= 0)) {
      throw new ArithmeticException(name + "(" + x + ") is an error in SQL");
    }
    return switch (name) {
      case "abs" -> Math.abs(x);
      case "floor" -> Math.floor(x);
      case "ceil" -> Math.ceil(x);
      case "sqrt" -> Math.sqrt(x);
      case "ln" -> Math.log(x);
      case "isnan" -> Double.isNaN(x);
      default -> throw unknown(name);
    };
  }

  private static Object ofExact(String name, Number number) {
    BigDecimal x = (BigDecimal) SqlType.DECIMAL.box(number);
    BigDecimal result =
        switch (name) {
          case "abs" -> x.abs();
          case "floor" -> x.setScale(0, RoundingMode.FLOOR);
          case "ceil" -> x.setScale(0, RoundingMode.CEILING);
          default -> throw unknown(name);
        };
    return number instanceof Long ? (Object) result.longValueExact() : result;
  }

  private static Object ofText(String name, String text, String sought) {
    return switch (name) {
      case "length" -> (long) text.codePointCount(0, text.length());
      case "starts_with" -> text.startsWith(sought);
      case "ends_with" -> text.endsWith(sought);
      case "contains" -> text.contains(sought);
      default -> throw unknown(name);
    };
  }
}
