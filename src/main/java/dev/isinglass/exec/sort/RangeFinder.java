package dev.isinglass.exec.sort;

import java.util.Arrays;

/// Counts, for many values, how many of some ascending bounds lie below each. Values and bounds
/// have 63 bits, so that their differences fit.
///
/// A table over the span of the bounds gives the answer or nearly, and a binary search settles what
/// is left. That takes one step for evenly spread bounds, and never more than the search alone
/// would.
final class RangeFinder {
  private static final int TABLE_BITS = 14;
  private static final long GREATEST = Long.MAX_VALUE >> 1;

  private final long least;
  private final long span;
  private final int shift;

  /// The bounds below each cell of the span.
  private final char[] table;

  /// Padded for the search's first step.
  private final long[] bounds;

  private final int firstStep;

  /// @param given at least one, and fewer than 65,536
  RangeFinder(long[] given) {
    least = given[0];
    span = given[given.length - 1] - least;
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - TABLE_BITS);
    table = new char[(int) (span >>> shift) + 2];
    for (long bound : given) {
      table[(int) ((bound - least) >>> shift) + 1]++;
    }
    int mostInCell = 0;
    for (int cell = 1; cell < table.length; cell++) {
      mostInCell = Math.max(mostInCell, table[cell]);
      table[cell] = (char) (table[cell] + table[cell - 1]);
    }
    firstStep = Integer.highestOneBit(mostInCell);
    bounds = Arrays.copyOf(given, given.length + 2 * firstStep);
    Arrays.fill(bounds, given.length, bounds.length, GREATEST);
  }

  /// Taking each step for all values keeps the loops free of branches, and of loads that wait for
  /// one another.
  void find(long[] values, int count, int[] found) {
    for (int i = 0; i < count; i++) {
      found[i] = table[(int) (Math.min(Math.max(values[i] - least, 0), span) >>> shift)];
    }
    for (int step = firstStep; step > 0; step /= 2) {
      advance(values, count, step, found);
    }
  }

  private void advance(long[] values, int count, int step, int[] found) {
    for (int i = 0; i < count; i++) {
      found[i] += step & (int) ((bounds[found[i] + step - 1] - values[i]) >> 63);
    }
  }
}
