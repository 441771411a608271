package dev.isinglass.exec.sort;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.plan.physical.SortKey;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Cuts the values of a sort key into ranges that hold about as many rows each, by a sample. Rows
/// that tie lie in one range, and the ranges are numbered in the order of the sort.
final class Splitters {
  private static final int SAMPLED_PER_RANGE = 32;

  /// How many words of a prefix that all sampled strings share are passed over.
  private static final int MOST_SHARED_WORDS = 16;

  private final Vector column;
  private final SortKey key;
  private final @Nullable Buffer ranks;
  private final long[] shared;

  private final RangeFinder finder;

  private final int ranges;
  private final double largestShare;

  /// @param memory holds the ranks of a dictionary's entries, for as long as this is used
  Splitters(Vector column, SortKey key, int wanted, Memory memory) {
    this.column = column;
    this.key = key;
    Vector dictionary = column.dictionary();
    this.ranks = dictionary == null ? null : StringRanks.of(dictionary, Workers.INLINE, memory);
    int[] sampled =
        new SplittableRandom(0).ints((long) wanted * SAMPLED_PER_RANGE, 0, column.size()).toArray();
    this.shared = sharedWords(sampled);
    long[] one = new long[1];
    long[] sample =
        Arrays.stream(sampled).mapToLong(row -> summarize(row, 1, one)[0]).sorted().toArray();
    // A value that fills a range of its own gives one bound, however many it fills.
    long[] distinct =
        IntStream.range(1, wanted)
            .mapToLong(range -> sample[range * SAMPLED_PER_RANGE])
            .distinct()
            .toArray();
    this.ranges = distinct.length + 1;
    this.finder = new RangeFinder(distinct);
    int[] found = new int[sample.length];
    finder.find(sample, sample.length, found);
    int[] sizes = new int[ranges];
    Arrays.stream(found).forEach(range -> sizes[range]++);
    this.largestShare = (double) Arrays.stream(sizes).max().orElseThrow() / sample.length;
  }

  int ranges() {
    return ranges;
  }

  /// Of the sampled rows, in one range.
  double largestShare() {
    return largestShare;
  }

  /// Writes the range of each of `count` rows to `found`.
  void locate(int from, int count, long[] scratch, int[] found) {
    finder.find(summarize(from, count, scratch), count, found);
  }

  /// Numbers that never descend in the order of the sort, halved so that their differences fit.
  private long[] summarize(int from, int count, long[] values) {
    if (ranks == null && shared.length == 0) {
      Sorting.prefixes(column, key, from, count, values);
    } else {
      for (int i = 0; i < count; i++) {
        values[i] =
            ranks == null
                ? wordAfterShared(from + i)
                : 2L * ranks.getInt(column.values().getInt(from + i));
      }
      Sorting.direct(column, key, from, count, values);
    }
    for (int i = 0; i < count; i++) {
      values[i] >>= 1;
    }
    return values;
  }

  private long wordAfterShared(int row) {
    for (int level = 0; level < shared.length; level++) {
      long word = Order.stringWord(column, row, level);
      if (word != shared[level]) {
        return Long.compareUnsigned(word, shared[level]) < 0 ? 0 : -1;
      }
    }
    return Order.stringWord(column, row, shared.length);
  }

  private long[] sharedWords(int[] sampled) {
    if (column.layout() != Layout.BYTES || ranks != null) {
      return new long[0];
    }
    int[] present = Arrays.stream(sampled).filter(row -> !column.isNull(row)).toArray();
    return IntStream.range(0, MOST_SHARED_WORDS)
        .mapToObj(
            level ->
                Arrays.stream(present)
                    .mapToLong(row -> Order.stringWord(column, row, level))
                    .distinct()
                    .limit(2)
                    .toArray())
        .takeWhile(words -> words.length == 1)
        .mapToLong(words -> words[0])
        .toArray();
  }
}
