package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;

/// Narrows down the rows of a batch.
@FunctionalInterface
interface Sieve {
  /// Keeps, in order, some of `rows[0..count)`, and returns their number.
  int retain(Batch batch, int[] rows, int count);
}
