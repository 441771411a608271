package dev.isinglass.expr.function;

/// A function of one row that reads its arguments where they lie, and boxes nothing. Unlike a
/// [VectorKernel] it sees only the rows that count, so it may raise their errors.
@FunctionalInterface
public interface RowKernel {
  /// Gives `out` one result, or none to leave this row to the call's [RowFunction].
  void apply(RowCursor args, RowOutput out);
}
