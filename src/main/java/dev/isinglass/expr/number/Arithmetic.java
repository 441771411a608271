package dev.isinglass.expr.number;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.function.VectorKernel;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// The arithmetic operators, for every numeric type.
public final class Arithmetic {
  private Arithmetic() {}

  /// `ADD` to `NEGATE`, of numbers.
  public static Implementation of(Builtin operator, Expr.Call call) {
    DataType type = call.type();
    if (operator == Builtin.NEGATE) {
      return negation(call);
    }
    if (type.kind().isFloat()) {
      return Implementation.fast(Floats.arithmetic(operator, type));
    }
    return Implementation.of(
        type.kind() == Kind.DECIMAL
            ? Decimals.arithmetic(operator, call)
            : Integers.arithmetic(operator, type),
        args -> exactly(operator, type, args));
  }

  static BigDecimal divisor(RowArguments args) {
    if (args.decimal(1).signum() == 0) {
      throw Errors.divisionByZero();
    }
    return args.decimal(1);
  }

  private static Implementation negation(Expr.Call call) {
    Kind kind = call.type().kind();
    if (kind.isFloat()) {
      return Implementation.fast(
          kind == Kind.REAL ? Floats.map(x -> -x) : VectorKernel.unary(Floats::negate));
    }
    return Implementation.of(
        call.type().layout() == Layout.INT128
            ? Decimals.arithmetic(Builtin.NEGATE, call)
            : Integers.map(Math::negateExact),
        args -> args.decimal(0).negate());
  }

  private static BigDecimal exactly(Builtin operator, DataType type, RowArguments args) {
    BigDecimal left = args.decimal(0);
    return switch (operator) {
      case ADD -> left.add(args.decimal(1));
      case SUBTRACT -> left.subtract(args.decimal(1));
      case MULTIPLY -> left.multiply(args.decimal(1));
      case DIVIDE ->
          left.divide(
              divisor(args),
              type.scale(),
              type.kind() == Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN);
      case MODULO -> left.remainder(divisor(args));
      default -> throw new IllegalArgumentException(operator + " is no arithmetic operator");
    };
  }
}
