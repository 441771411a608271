package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;

/// A sieve that no answer depends on, and that rests while it keeps nearly every row. It is tried
/// again at growing distances, because files differ and cut-offs tighten.
final class OptionalSieve {
  private static final int TRIAL_ROWS = 4 * Batch.CAPACITY;
  private static final double NEARLY_ALL = 0.8;
  private static final int SHORTEST_REST = 16;
  private static final int LONGEST_REST = 1024;

  private final Sieve sieve;
  private int seen;
  private int kept;
  private int batchesToRest;
  private int nextRest = SHORTEST_REST;

  OptionalSieve(Sieve sieve) {
    this.sieve = sieve;
  }

  /// As [Sieve#retain].
  int retain(Batch batch, int[] rows, int count) {
    if (batchesToRest > 0) {
      batchesToRest--;
      return count;
    }
    int left = sieve.retain(batch, rows, count);
    seen += count;
    kept += left;
    if (seen >= TRIAL_ROWS) {
      boolean idle = kept > NEARLY_ALL * seen;
      batchesToRest = idle ? nextRest : 0;
      nextRest = idle ? Math.min(2 * nextRest, LONGEST_REST) : SHORTEST_REST;
      seen = 0;
      kept = 0;
    }
    return left;
  }
}
