package dev.isinglass.exec.scalar;

import org.jspecify.annotations.Nullable;

/// How one call runs: by a kernel, row by row, or by a kernel that falls back on rows. A lone
/// kernel that gives up means that the result is out of range.
///
/// @param strictArguments how many of the first arguments make the result NULL by being NULL
record Implementation(@Nullable Kernel kernel, @Nullable RowFunction byRow, int strictArguments) {
  static Implementation fast(Kernel kernel) {
    return new Implementation(kernel, null, Integer.MAX_VALUE);
  }

  static Implementation of(@Nullable Kernel kernel, RowFunction byRow) {
    return new Implementation(kernel, byRow, Integer.MAX_VALUE);
  }

  static Implementation boxed(RowFunction byRow) {
    return of(null, byRow);
  }

  static Implementation seeingNullsFrom(int argument, RowFunction byRow) {
    return new Implementation(null, byRow, argument);
  }
}
