package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Buffer;
import java.util.concurrent.ThreadLocalRandom;

/// Finds the signed word of some rank in a range of a buffer, which it reorders. Pivots are drawn
/// by chance, so no input takes more than linear time.
final class Quickselect {
  private static final int SAMPLED_FROM = 32;

  private final Buffer words;
  private final long start;
  private final long end;

  /// The place last selected: no word before it is greater, and none after it less.
  private long settled = -2;

  Quickselect(Buffer words, long start, long end) {
    this.words = words;
    this.start = start;
    this.end = end;
  }

  /// The word that has `rank` words before it in ascending order.
  long select(long rank) {
    long place = start + rank;
    if (place == settled + 1) {
      return least(place);
    }
    if (place != settled) {
      settle(place);
    }
    return words.getLong(place);
  }

  private long least(long from) {
    long least = Long.MAX_VALUE;
    for (long i = from; i < end; i++) {
      least = Math.min(least, words.getLong(i));
    }
    return least;
  }

  private void settle(long place) {
    settled = place;
    long from = start;
    long to = end;
    while (to - from > 1) {
      long pivot = pivot(from, to);
      long split = moveLessAhead(from, to, pivot);
      if (split == from) {
        // The pivot is the least, so those that equal it go ahead.
        split = pivot == Long.MAX_VALUE ? to : moveLessAhead(from, to, pivot + 1);
        if (place < split) {
          return;
        }
      }
      if (place < split) {
        to = split;
      } else {
        from = split;
      }
    }
  }

  private long pivot(long from, long to) {
    boolean sampled = to - from >= SAMPLED_FROM;
    long a = words.getLong(sampled ? anywhere(from, to) : from);
    long b = words.getLong(sampled ? anywhere(from, to) : (from + to) >>> 1);
    long c = words.getLong(sampled ? anywhere(from, to) : to - 1);
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }

  private static long anywhere(long from, long to) {
    return ThreadLocalRandom.current().nextLong(from, to);
  }

  /// Returns where the others start. Has no branch, since half would be mispredicted.
  private long moveLessAhead(long from, long to, long bound) {
    Buffer all = words;
    long split = from;
    for (long i = from; i < to; i++) {
      long word = all.getLong(i);
      all.setLong(i, all.getLong(split));
      all.setLong(split, word);
      long difference = word - bound;
      split += (difference ^ ((word ^ bound) & (difference ^ word))) >>> 63;
    }
    return split;
  }
}
