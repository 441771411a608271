package dev.isinglass.expr;

import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.uniform;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The signatures of arithmetic on numbers, dates and intervals.
public final class ArithmeticRules {
  private ArithmeticRules() {}

  static @Nullable Signature add(List<Expr> args) {
    return operator(Builtin.ADD, args);
  }

  static @Nullable Signature subtract(List<Expr> args) {
    return operator(Builtin.SUBTRACT, args);
  }

  static @Nullable Signature multiply(List<Expr> args) {
    return operator(Builtin.MULTIPLY, args);
  }

  static @Nullable Signature divide(List<Expr> args) {
    return operator(Builtin.DIVIDE, args);
  }

  static @Nullable Signature modulo(List<Expr> args) {
    return operator(Builtin.MODULO, args);
  }

  private static @Nullable Signature operator(Builtin operator, List<Expr> args) {
    if (args.size() != 2) {
      return null;
    }
    Signature signature = numbers(operator, args);
    if (signature == null) {
      signature = times(operator, args.get(0), args.get(1));
    }
    if (signature == null && (operator == Builtin.ADD || operator == Builtin.MULTIPLY)) {
      Signature swapped = times(operator, args.get(1), args.get(0));
      return swapped == null
          ? null
          : new Signature(swapped.arguments().reversed(), swapped.result());
    }
    return signature;
  }

  /// Negation and `abs`.
  public static @Nullable Signature signed(List<Expr> args) {
    DataType type = numberType(args.getFirst());
    return type.kind().isNumeric() || isInterval(type) ? Signature.of(type, type) : null;
  }

  public static @Nullable Signature sign(List<Expr> args) {
    DataType type = numberType(args.getFirst());
    DataType result = type.kind() == Kind.DECIMAL ? DataType.decimal(1, 0) : type;
    return type.kind().isNumeric() ? Signature.of(result, type) : null;
  }

  /// `floor`, `ceil`, `round` and `trunc`. A decimal keeps only the digits that a literal asks for.
  public static @Nullable Signature rounding(List<Expr> args) {
    DataType type = numberType(args.getFirst());
    if (!type.kind().isNumeric()) {
      return null;
    }
    DataType result = type;
    if (type.kind() == Kind.DECIMAL) {
      long digits =
          args.size() == 1
              ? 0
              : args.get(1) instanceof Expr.Literal(Long given, DataType _) ? given : type.scale();
      result = Types.capped(Types.wholeDigits(type) + 1, Math.clamp(digits, 0, type.scale()));
    }
    return args.size() == 1
        ? Signature.of(result, type)
        : accepting(args, result, type, DataType.BIGINT);
  }

  public static @Nullable Signature integers(List<Expr> args) {
    return Coercion.common(args)
        .map(type -> type.kind() == Kind.NULL ? DataType.INTEGER : type)
        .filter(type -> type.kind().isInteger())
        .map(type -> uniform(args, type, type))
        .orElse(null);
  }

  /// `div` of decimals.
  public static @Nullable Signature wholeQuotient(List<Expr> args) {
    Signature quotient = numbers(Builtin.DIVIDE, args);
    return quotient == null || quotient.result().kind() != Kind.DECIMAL
        ? null
        : new Signature(quotient.arguments(), DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0));
  }

  /// The argument's type, but a number for a NULL or text literal.
  public static DataType numberType(Expr arg) {
    return arg.type().kind() == Kind.NULL
        ? DataType.INTEGER
        : Coercion.isText(arg) ? DataType.DOUBLE : arg.type();
  }

  private static @Nullable Signature numbers(Builtin operator, List<Expr> args) {
    DataType left = typeBeside(args.get(0), args.get(1));
    DataType right = typeBeside(args.get(1), args.get(0));
    if (!left.kind().isNumeric() || !right.kind().isNumeric()) {
      return null;
    }
    DataType common = Types.common(left, right).orElseThrow();
    if (common.kind() != Kind.DECIMAL) {
      return uniform(args, common, common);
    }
    DataType a = Types.asDecimal(left);
    DataType b = Types.asDecimal(right);
    return Signature.of(Types.decimalResult(operator, a, b), a, b);
  }

  private static DataType typeBeside(Expr arg, Expr other) {
    if (arg.type().kind() != Kind.NULL && !Coercion.isText(arg)) {
      return arg.type();
    }
    if (other.type().kind() == Kind.DECIMAL) {
      return Coercion.comparing(List.of(arg, new Expr.Column(0, other.type())))
          .orElse(other.type());
    }
    return other.type().kind() == Kind.NULL ? DataType.INTEGER : other.type();
  }

  private static @Nullable Signature times(Builtin operator, Expr first, Expr second) {
    DataType left = first.type();
    return switch (operator) {
      case ADD, SUBTRACT -> {
        boolean subtract = operator == Builtin.SUBTRACT;
        DataType right = stepType(second, left, subtract);
        boolean untyped = left.kind() == Kind.NULL || Coercion.isText(first);
        yield shift(untyped && subtract ? right : left, right, subtract);
      }
      case MULTIPLY, DIVIDE -> {
        DataType factor = numberType(second);
        yield isInterval(left) && factor.kind().isNumeric()
            ? Signature.of(
                left, left, factor.kind().isInteger() ? DataType.BIGINT : DataType.DOUBLE)
            : null;
      }
      default -> null;
    };
  }

  /// What a NULL or text literal stands for when it is added to or taken from a time.
  private static DataType stepType(Expr step, DataType from, boolean subtract) {
    if (step instanceof Expr.Literal(String text, DataType _)) {
      return Stream.of(
              subtract ? from : DataType.NULL,
              from.kind() == Kind.DATE ? DataType.INTEGER : DataType.NULL,
              DataType.INTERVAL_MONTHS)
          .filter(type -> ValueParser.parse(text, type) != null)
          .findFirst()
          .orElse(DataType.INTERVAL);
    }
    if (step.type().kind() == Kind.NULL) {
      return subtract || isInterval(from) ? from : DataType.INTERVAL;
    }
    return step.type();
  }

  private static @Nullable Signature shift(DataType left, DataType right, boolean subtract) {
    Kind a = left.kind();
    Kind b = right.kind();
    int precision = Math.max(left.precision(), right.precision());
    DataType interval = Types.timed(Kind.INTERVAL, precision);
    if (a == Kind.DATE && b.isInteger()) {
      return Signature.of(left, left, DataType.INTEGER);
    }
    if (a == Kind.DATE && b == (subtract ? Kind.DATE : Kind.TIME)) {
      return Signature.of(subtract ? DataType.INTEGER : DataType.TIMESTAMP, left, right);
    }
    if (Types.isPointInTime(a) && isInterval(right)) {
      DataType time = Types.timed(a == Kind.DATE ? Kind.TIMESTAMP : a, precision);
      return Signature.of(time, time, b == Kind.INTERVAL ? interval : right);
    }
    if (a == Kind.TIME && b == Kind.INTERVAL) {
      return Signature.of(left, left, right);
    }
    if (subtract && a == Kind.TIME && b == Kind.TIME) {
      return Signature.of(DataType.INTERVAL_NANOS, left, right);
    }
    DataType common = Types.common(left, right).orElse(DataType.NULL);
    if (isInterval(common)) {
      return Signature.of(common, common, common);
    }
    return subtract && common.kind().isTimestamp() ? Signature.of(interval, common, common) : null;
  }

  private static boolean isInterval(DataType type) {
    return type.kind() == Kind.INTERVAL || type.kind() == Kind.INTERVAL_MONTHS;
  }
}
