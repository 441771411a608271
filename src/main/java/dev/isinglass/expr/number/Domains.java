package dev.isinglass.expr.number;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowFunction;
import dev.isinglass.expr.function.VectorKernel;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/// Runs functions of DOUBLE values that are not defined everywhere. Such a function passes its
/// arguments through [#within], and a value outside the domain becomes an error that names the
/// call.
final class Domains {
  private Domains() {}

  static Implementation partial(Expr.Call call, DoubleUnaryOperator function) {
    return partial(call, Floats.map(function), args -> function.applyAsDouble(args.real(0)));
  }

  static Implementation partialOfTwo(Expr.Call call, DoubleBinaryOperator function) {
    return partial(
        call, Floats.combine(function), args -> function.applyAsDouble(args.real(0), args.real(1)));
  }

  /// The function by row serves only to name the values that are outside the domain.
  static Implementation partial(Expr.Call call, VectorKernel kernel, RowFunction byRow) {
    return Implementation.of(
        kernel,
        args -> {
          try {
            return byRow.apply(args);
          } catch (ArithmeticException outside) {
            throw Errors.arithmetic(args.describe(call) + " is not defined");
          }
        });
  }

  static double within(boolean domain, double value) {
    if (!domain) {
      throw new ArithmeticException();
    }
    return value;
  }

  static double positive(double value) {
    return within(!(value <= 0), value);
  }

  static double unit(double value) {
    return within(!(Math.abs(value) > 1), value);
  }
}
