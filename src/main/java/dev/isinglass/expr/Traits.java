package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;

/// What the planner must know before it moves, copies or reorders an expression.
public final class Traits {
  /// The [#cost] of a call that runs on boxed values, or in a plugin.
  public static final int COSTLY = 50;

  private Traits() {}

  /// Whether some row could raise an error. False is a promise; true may be cautious.
  public static boolean canFail(Expr expr) {
    return Exprs.contains(
        expr, node -> node instanceof Expr.Call call && call.function().canFail(call));
  }

  /// Roughly the work for one row, where comparing two numbers is 1.
  public static int cost(Expr expr) {
    long cost = expr instanceof Expr.Call call ? call.function().cost(call) : 0;
    for (Expr arg : expr.args()) {
      cost += cost(arg);
    }
    return (int) Math.min(cost, Integer.MAX_VALUE);
  }

  /// Whether an argument is an integer literal of at least this much.
  public static boolean isAtLeast(Expr expr, long least) {
    return expr instanceof Expr.Literal(Long value, DataType _) && value >= least;
  }

  /// Whether arithmetic with a result of this type can overflow. Decimal types grow with their
  /// operands until they reach 38 digits.
  public static boolean mayOverflow(DataType result) {
    return !result.kind().isFloat()
        && !(result.kind() == Kind.DECIMAL && result.precision() < DataType.MAX_DECIMAL_DIGITS);
  }

  /// Whether the type has a least value whose negative it cannot hold.
  public static boolean isLopsided(DataType type) {
    return !type.kind().isFloat() && type.kind() != Kind.DECIMAL;
  }
}
