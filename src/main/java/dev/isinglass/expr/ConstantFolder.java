package dev.isinglass.expr;

/// Evaluates constants for the planner with the kernels that would run them, so folding cannot
/// change an answer.
@FunctionalInterface
public interface ConstantFolder {
  /// Replaces each part that reads no column and is not volatile by its value. A part that fails
  /// stays as it is, because the query may never reach it.
  Expr fold(Expr expr);
}
