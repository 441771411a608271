package dev.isinglass.expr;

import java.util.List;

/// An operator or function that the engine itself declares.
public interface DeclaredCallee extends Callee {
  Declaration declaration();

  /// The call on arguments as SQL gives them, coerced. It may come back as simpler calls.
  ///
  /// @throws IsinglassException `VALIDATION`, with the usage, if the arguments do not fit
  Expr call(List<Expr> args);

  default Expr call(Expr... args) {
    return call(List.of(args));
  }
}
