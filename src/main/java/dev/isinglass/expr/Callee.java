package dev.isinglass.expr;

import java.util.List;

/// What an [Expr.Call] calls: a [Builtin] operator, a declared function or a [PluginFunction].
public interface Callee {
  /// Names this and nothing else, in plain text, so that a plan can be written down.
  String key();

  /// What a plan calls it.
  String sqlName();

  /// Whether two calls on the same values may differ.
  boolean isVolatile();

  /// Whether some row could make this call raise an error, whatever its arguments may raise. False
  /// is a promise; true may be cautious.
  boolean canFail(Expr.Call call);

  /// Roughly this call's own work for one row, where comparing two numbers is 1.
  int cost(Expr.Call call);

  /// The first arguments, as far as they are known to make the call NULL when they are NULL.
  List<Expr> strictArguments(Expr.Call call);
}
