package dev.isinglass.expr.function;

import org.jspecify.annotations.Nullable;

/// How one call runs: by a kernel, row by row, or by a kernel that falls back on rows. A lone
/// kernel that gives up means that the result is out of range.
///
/// @param strictArguments how many of the first arguments make the result NULL by being NULL
public record Implementation(
    @Nullable VectorKernel kernel, @Nullable RowFunction byRow, int strictArguments) {
  public static Implementation fast(VectorKernel kernel) {
    return new Implementation(kernel, null, Integer.MAX_VALUE);
  }

  public static Implementation of(@Nullable VectorKernel kernel, RowFunction byRow) {
    return new Implementation(kernel, byRow, Integer.MAX_VALUE);
  }

  public static Implementation boxed(RowFunction byRow) {
    return of(null, byRow);
  }

  public static Implementation seeingNullsFrom(int argument, RowFunction byRow) {
    return new Implementation(null, byRow, argument);
  }
}
