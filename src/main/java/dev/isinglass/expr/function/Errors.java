package dev.isinglass.expr.function;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;

/// The failures that functions share.
public final class Errors {
  private Errors() {}

  public static IsinglassException divisionByZero() {
    return arithmetic("Division by zero");
  }

  public static IsinglassException arithmetic(String detail) {
    return new IsinglassException(ErrorCode.ARITHMETIC, detail);
  }

  public static IsinglassException badValue(String detail) {
    return new IsinglassException(ErrorCode.BAD_VALUE, detail);
  }

  /// For a switch over one family of functions.
  public static IllegalArgumentException unexpected(Expr.Call call) {
    return new IllegalArgumentException(
        call.function() + " of " + call.args().stream().map(Expr::type).toList());
  }
}
