package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/// A stable sort of row numbers by keys of unsigned words, most significant bits first.
///
/// Each pass spreads a range over buckets by the bits in which its own keys differ, so constant and
/// skewed digits cost nothing. A key's later words are loaded only for rows that tie.
final class RadixSort {
  /// The words of the rows' keys.
  interface Keys {
    /// Sets `words[i]` to word `level` of the key of row `rows[i]`, for `i` from `from` to `to`.
    /// Returns false, and need do nothing, if these rows' keys have no such word.
    boolean load(int level, Buffer rows, int from, int to, Buffer words);
  }

  /// Bytes for each row: its number and a word, twice.
  static final int BYTES_PER_ROW = 24;

  private static final int INSERTION_UP_TO = 24;
  private static final int MOST_BITS = 12;

  /// A range at least this long is offered to the other workers.
  private static final int SHARED_FROM = 2048;

  private record Range(int from, int to, int level) {}

  private final Keys keys;
  private final Buffer rows;
  private final Buffer words;
  private final Buffer spareRows;
  private final Buffer spareWords;

  private RadixSort(Keys keys, int count, Buffer rows, Memory scratch) {
    this.keys = keys;
    this.rows = rows;
    this.words = scratch.buffer(8L * count);
    this.spareRows = scratch.buffer(4L * count);
    this.spareWords = scratch.buffer(8L * count);
  }

  /// Returns the numbers of `count` rows, 32 bits each, in the order of their keys.
  static Buffer sort(Keys keys, int count, Workers workers, Memory memory) {
    Buffer rows = memory.buffer(4L * count);
    try (Memory scratch = memory.child()) {
      RadixSort sort = new RadixSort(keys, count, rows, scratch);
      AtomicBoolean hasWords = new AtomicBoolean();
      workers.forEachRange(
          count,
          () -> (from, size) -> hasWords.compareAndSet(false, sort.number(from, from + size)));
      // Each round sorts the ranges that the one before split off.
      List<Range> round = hasWords.get() ? List.of(new Range(0, count, 0)) : List.of();
      while (!round.isEmpty()) {
        round = sort.runRound(round, count < 16 * Batch.CAPACITY ? Workers.INLINE : workers);
      }
    }
    return rows;
  }

  private boolean number(int from, int to) {
    for (int row = from; row < to; row++) {
      rows.setInt(row, row);
    }
    return keys.load(0, rows, from, to, words);
  }

  private List<Range> runRound(List<Range> round, Workers workers) {
    Queue<Range> waiting = new ConcurrentLinkedQueue<>(round);
    List<Sorter> sorters =
        Stream.generate(() -> new Sorter(waiting))
            .limit(Math.min(workers.workers(), round.size()))
            .toList();
    workers.run(sorters);
    return sorters.stream().flatMap(sorter -> sorter.splitOff.stream()).toList();
  }

  /// One worker: gives each range one pass, and finishes the short ranges that come of it.
  private final class Sorter implements Task {
    private final Queue<Range> waiting;
    private final List<Range> splitOff = new ArrayList<>();
    private final ArrayDeque<Range> own = new ArrayDeque<>();
    private final int[] ends = new int[(1 << MOST_BITS) + 1];

    Sorter(Queue<Range> waiting) {
      this.waiting = waiting;
    }

    @Override
    public Progress step() {
      Range range = own.isEmpty() ? waiting.poll() : own.pop();
      if (range == null) {
        return Progress.DONE;
      }
      pass(range.from(), range.to(), range.level());
      return Progress.MORE;
    }

    private void pass(int from, int to, int level) {
      if (to - from <= INSERTION_UP_TO) {
        finish(from, to, level);
        return;
      }
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int i = from; i < to; i++) {
        long signed = words.getLong(i) ^ Long.MIN_VALUE;
        least = Math.min(least, signed);
        greatest = Math.max(greatest, signed);
      }
      if (least == greatest) {
        breakTie(from, to, level);
        return;
      }
      int size = to - from;
      int bits =
          size > 1 << 16
              ? MOST_BITS - 2
              : Math.min(MOST_BITS, 32 - Integer.numberOfLeadingZeros(size));
      int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(greatest - least) - bits);
      int buckets = (int) ((greatest - least) >>> shift) + 1;
      spread(from, to, least ^ Long.MIN_VALUE, shift, buckets);
      int unfinished = from;
      for (int bucket = 0, start = from; bucket < buckets; start = ends[bucket++]) {
        if (ends[bucket] - start > INSERTION_UP_TO) {
          finish(unfinished, start, level);
          unfinished = ends[bucket];
          later(start, unfinished, level);
        }
      }
      finish(unfinished, to, level);
    }

    /// Orders a range by one digit, and leaves where each bucket ends in `ends`.
    private void spread(int from, int to, long base, int shift, int buckets) {
      int[] next = ends;
      Arrays.fill(next, 0, buckets + 1, 0);
      for (int i = from; i < to; i++) {
        next[(int) ((words.getLong(i) - base) >>> shift) + 1]++;
      }
      next[0] = from;
      for (int bucket = 1; bucket < buckets; bucket++) {
        next[bucket] += next[bucket - 1];
      }
      for (int i = from; i < to; i++) {
        long word = words.getLong(i);
        int place = next[(int) ((word - base) >>> shift)]++;
        spareWords.setLong(place, word);
        spareRows.setInt(place, rows.getInt(i));
      }
      words.copyFrom(spareWords, 8L * from, 8L * from, 8L * (to - from));
      rows.copyFrom(spareRows, 4L * from, 4L * from, 4L * (to - from));
    }

    /// Sorts a range in which no row is far from its place, then turns to its ties.
    private void finish(int from, int to, int level) {
      for (int i = from + 1; i < to; i++) {
        long word = words.getLong(i);
        int row = rows.getInt(i);
        int place = i;
        for (; place > from && Long.compareUnsigned(words.getLong(place - 1), word) > 0; place--) {
          words.setLong(place, words.getLong(place - 1));
          rows.setInt(place, rows.getInt(place - 1));
        }
        words.setLong(place, word);
        rows.setInt(place, row);
      }
      for (int start = from, end = from + 1; end <= to; end++) {
        if (end == to || words.getLong(end) != words.getLong(start)) {
          if (end - start > 1) {
            breakTie(start, end, level);
          }
          start = end;
        }
      }
    }

    private void breakTie(int from, int to, int level) {
      if (keys.load(level + 1, rows, from, to, words)) {
        later(from, to, level + 1);
      }
    }

    private void later(int from, int to, int level) {
      Range range = new Range(from, to, level);
      if (to - from >= SHARED_FROM) {
        splitOff.add(range);
      } else {
        own.push(range);
      }
    }
  }
}
