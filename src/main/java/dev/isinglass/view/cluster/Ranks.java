package dev.isinglass.view.cluster;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.sdk.Interval;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Gives the values of a column their ranks among those of a sample, so that skewed data spreads as
/// evenly as any other, and columns of any type and unit weigh the same. NULL ranks last.
final class Ranks {
  private final int steps;

  /// The values that divide the sample into `steps` equal shares.
  private final Vector dividers;

  /// Their [Order#words], made signed; null for a type that one word does not order.
  private final long @Nullable [] words;

  /// @param sample not empty
  /// @param steps a power of two; ranks are below it
  Ranks(Vector sample, int steps, Memory memory) {
    this.steps = steps;
    this.dividers = new Vector(sample.type(), memory);
    try (Memory scratch = memory.child()) {
      Buffer order =
          Sorting.permutation(
              Batch.of(sample.size(), sample),
              List.of(new SortKey(0, false, false)),
              Workers.INLINE,
              scratch);
      int[] rows =
          IntStream.range(1, steps)
              .map(step -> order.getInt((long) step * sample.size() / steps))
              .toArray();
      Copy.append(sample, rows, 0, rows.length, dividers);
    }
    boolean oneWord = sample.layout() != Layout.BYTES && sample.layout() != Layout.INT128;
    this.words = oneWord ? signedWords(dividers, new long[steps]) : null;
  }

  /// The share of some runs of rows that have values within the sample's range, about.
  ///
  /// @param ranges of the column in each run
  double shareOf(List<Interval> ranges) {
    int known = dividers.size() - dividers.nullCount();
    if (known == 0) {
      return 1;
    }
    Object low = Values.get(dividers, 0);
    Object high = Values.get(dividers, known - 1);
    Interval own =
        Intervals.point(new Expr.Literal(low, dividers.type()))
            .hull(Intervals.point(new Expr.Literal(high, dividers.type())));
    return ranges.stream()
        .mapToInt(range -> Intervals.intersection(range, own).hasValues() ? 1 : 0)
        .average()
        .orElse(1);
  }

  /// Writes the rank of each row: the number of dividers that are below its value.
  void of(Vector column, long[] scratch, int[] ranks) {
    int count = column.size();
    Arrays.fill(ranks, 0, count, 0);
    if (words == null) {
      for (int row = 0; row < count; row++) {
        ranks[row] = column.isNull(row) ? steps - 1 : search(column, row);
      }
      return;
    }
    long[] values = signedWords(column, scratch);
    // A step for all the rows at a time, so that no search waits for its own last comparison.
    for (int half = steps / 2; half > 0; half /= 2) {
      narrow(words, values, half, count, ranks);
    }
  }

  private static void narrow(long[] dividers, long[] values, int half, int count, int[] ranks) {
    for (int row = 0; row < count; row++) {
      long divider = dividers[ranks[row] + half - 1];
      long difference = divider - values[row];
      // The sign of the difference, mended where it overflowed. A branch would be a toss of a coin.
      long below = (difference ^ ((divider ^ values[row]) & (difference ^ divider))) >> 63;
      ranks[row] += half & (int) below;
    }
  }

  private int search(Vector column, int row) {
    int rank = 0;
    for (int half = steps / 2; half > 0; half /= 2) {
      int divider = rank + half - 1;
      if (!dividers.isNull(divider) && Order.compare(dividers, divider, column, row) < 0) {
        rank += half;
      }
    }
    return rank;
  }

  private static long[] signedWords(Vector column, long[] words) {
    Sorting.prefixes(
        Batch.of(column.size(), column), new SortKey(0, false, false), 0, column.size(), words);
    return words;
  }
}
