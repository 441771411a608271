package dev.isinglass.expr.function;

import org.jspecify.annotations.Nullable;

/// A function of one row's boxed values: the form of rare functions, and of the rows that a
/// [VectorKernel] gives up on. An `ArithmeticException` or `DateTimeException` means "out of
/// range".
@FunctionalInterface
public interface RowFunction {
  /// The result, which the caller then fits to its type.
  @Nullable Object apply(RowArguments args);
}
