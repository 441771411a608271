package dev.isinglass.expr.function;

import org.jspecify.annotations.Nullable;

/// How one call runs. Of the forms that it has, each takes what the one before gave up on: a batch
/// kernel, a row kernel, and a function of boxed values. Giving up with no form left means that the
/// result is out of range.
///
/// @param strictArguments how many of the first arguments make the result NULL by being NULL
public record Implementation(
    @Nullable VectorKernel kernel,
    @Nullable RowKernel rowKernel,
    @Nullable RowFunction byRow,
    int strictArguments) {
  public static Implementation fast(VectorKernel kernel) {
    return new Implementation(kernel, null, null, Integer.MAX_VALUE);
  }

  public static Implementation of(@Nullable VectorKernel kernel, RowFunction byRow) {
    return new Implementation(kernel, null, byRow, Integer.MAX_VALUE);
  }

  public static Implementation inPlace(RowKernel kernel) {
    return inPlaceSeeingNullsFrom(Integer.MAX_VALUE, kernel);
  }

  public static Implementation inPlaceSeeingNullsFrom(int argument, RowKernel kernel) {
    return new Implementation(null, kernel, null, argument);
  }

  public static Implementation boxed(RowFunction byRow) {
    return of(null, byRow);
  }

  public static Implementation seeingNullsFrom(int argument, RowFunction byRow) {
    return new Implementation(null, null, byRow, argument);
  }

  /// The same, with a row kernel for the common rows.
  public Implementation tryingFirst(@Nullable RowKernel common) {
    return new Implementation(kernel, common, byRow, strictArguments);
  }
}
