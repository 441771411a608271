package dev.isinglass.exec.scalar;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;

/// The failures that functions share.
final class Errors {
  private Errors() {}

  static IsinglassException divisionByZero() {
    return arithmetic("Division by zero");
  }

  static IsinglassException arithmetic(String detail) {
    return new IsinglassException(ErrorCode.ARITHMETIC, detail);
  }

  static IsinglassException badValue(String detail) {
    return new IsinglassException(ErrorCode.BAD_VALUE, detail);
  }

  /// For a switch over one family of functions.
  static IllegalArgumentException unexpected(Expr.Call call) {
    return new IllegalArgumentException(
        call.function() + " of " + call.args().stream().map(Expr::type).toList());
  }
}
