package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Reordering;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.Workers;
import dev.isinglass.plan.physical.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Rows dealt into ranges of their first key, each small enough to be sorted within the cache.
///
/// Sorting many rows at once waits for memory at every value that it then fetches, which costs more
/// than finding their order. Dealing needs no second copy: each stripe of neighbouring rows is
/// ordered by bucket where it lies, so a bucket is a run in every stripe. Rows that tie keep their
/// order, so any stable sort of them still gives the same result.
public final class SortBuckets {
  /// Fewer stay in the cache anyway.
  private static final int FEWEST_ROWS = 1 << 20;

  private static final int BUCKET_ROWS = 1 << 14;
  private static final int STRIPE_ROWS = 1 << 16;

  /// A bucket is sorted in one step, for which other queries' tasks have to wait.
  private static final int MOST_BUCKET_ROWS = 1 << 18;

  /// With more, the runs would be too short to read quickly.
  private static final int MOST_BUCKETS = 1 << 10;

  /// The sort of each bucket ranks a key's dictionary anew.
  private static final int LARGEST_DICTIONARY = 1 << 11;

  /// The buckets that the workers hold take at most one part in this many of the budget.
  private static final int BUDGET_PARTS = 16;

  private final RowBuffer rows;
  private final int stripeRows;

  /// For each stripe, the row at which each bucket starts, and then the stripe's end.
  private final int[][] starts;

  private final int[] sizes;

  /// @param stripeRows a multiple of 64
  SortBuckets(
      RowBuffer rows, Splitters splitters, int stripeRows, Workers workers, Memory scratch) {
    this.rows = rows;
    this.stripeRows = stripeRows;
    this.starts = new int[Math.ceilDiv(rows.size(), stripeRows)][splitters.ranges() + 1];
    this.sizes = new int[splitters.ranges()];
    AtomicInteger next = new AtomicInteger();
    long text = mostText(rows, stripeRows);
    workers.run(
        Stream.generate(
                () -> new Dealer(splitters, next, new Reordering(stripeRows, text, scratch)))
            .limit(workers.workers())
            .toList());
    for (int[] stripe : starts) {
      Arrays.setAll(sizes, bucket -> sizes[bucket] + stripe[bucket + 1] - stripe[bucket]);
    }
  }

  /// Deals the rows, unless they are few, memory is short, or the first key leaves too many
  /// together.
  public static Optional<SortBuckets> of(RowBuffer rows, List<SortKey> keys, QueryContext context) {
    if (rows.size() < FEWEST_ROWS
        || keys.isEmpty()
        || keys.stream()
            .map(key -> rows.column(key.column()).dictionary())
            .anyMatch(entries -> entries != null && entries.size() > LARGEST_DICTIONARY)) {
      return Optional.empty();
    }
    List<DataType> types =
        IntStream.range(0, rows.width()).mapToObj(index -> rows.column(index).type()).toList();
    long bytes = rows.byteSize() + rows.size() * Sorting.bytesPerRow(types, keys);
    long room = context.memory().pool().limit() / BUDGET_PARTS / context.workers();
    double mostShare = Math.min((double) room / bytes, (double) MOST_BUCKET_ROWS / rows.size());
    SortKey first = keys.getFirst();
    try (Memory scratch = context.memory().child()) {
      int wanted = Math.min(MOST_BUCKETS, rows.size() / BUCKET_ROWS);
      Splitters splitters = new Splitters(rows.column(first.column()), first, wanted, scratch);
      if (splitters.largestShare() > mostShare || mostText(rows, STRIPE_ROWS) > room) {
        return Optional.empty();
      }
      return Optional.of(new SortBuckets(rows, splitters, STRIPE_ROWS, context, scratch))
          .filter(buckets -> buckets.largestBytes() <= room)
          .filter(
              buckets -> Arrays.stream(buckets.sizes).allMatch(size -> size <= MOST_BUCKET_ROWS));
    }
  }

  int count() {
    return sizes.length;
  }

  int size(int bucket) {
    return sizes[bucket];
  }

  /// How many rows to pass on at a time.
  int batchRows() {
    return Batch.rowsOf(rows.byteSize() / rows.size());
  }

  Vector column(int index) {
    return rows.column(index);
  }

  /// Makes `target` one column of a bucket. Dictionary codes stay codes.
  void copy(int bucket, int index, Vector target) {
    Vector source = rows.column(index);
    target.clearLike(source);
    target.values().ensure((sizes[bucket] + 1L) * source.layout().width());
    for (int[] stripe : starts) {
      Copy.appendAsStored(source, stripe[bucket], stripe[bucket + 1] - stripe[bucket], target);
    }
  }

  /// The sample counted rows, and knew nothing of where the long strings are.
  private long largestBytes() {
    long[] bytes = new long[count()];
    for (int index = 0; index < rows.width(); index++) {
      Vector column = rows.column(index);
      for (int[] stripe : starts) {
        for (int bucket = 0; bucket < bytes.length; bucket++) {
          bytes[bucket] +=
              (long) (stripe[bucket + 1] - stripe[bucket]) * column.layout().width()
                  + text(column, stripe[bucket], stripe[bucket + 1]);
        }
      }
    }
    return Arrays.stream(bytes).max().orElseThrow();
  }

  /// The most bytes that the strings of one column take in one stripe.
  private static long mostText(RowBuffer rows, int stripeRows) {
    long most = 0;
    for (int index = 0; index < rows.width(); index++) {
      for (int from = 0; from < rows.size(); from += stripeRows) {
        most =
            Math.max(
                most, text(rows.column(index), from, Math.min(rows.size(), from + stripeRows)));
      }
    }
    return most;
  }

  private static int text(Vector column, int from, int to) {
    return column.layout() == Layout.BYTES && column.dictionary() == null
        ? column.values().getInt(to) - column.values().getInt(from)
        : 0;
  }

  /// One worker, which orders a stripe by a counting sort in each step.
  private final class Dealer implements Task {
    private final Splitters splitters;
    private final AtomicInteger next;
    private final Reordering reordering;
    private final long[] scratch = new long[Batch.CAPACITY];
    private final int[] found = new int[Batch.CAPACITY];
    private final char[] bucketOfRow = new char[stripeRows];
    private final int[] order = new int[stripeRows];
    private final int[] places = new int[count()];

    Dealer(Splitters splitters, AtomicInteger next, Reordering reordering) {
      this.splitters = splitters;
      this.next = next;
      this.reordering = reordering;
    }

    @Override
    public Progress step() {
      int stripe = next.getAndIncrement();
      if (stripe >= starts.length) {
        return Progress.DONE;
      }
      int from = stripe * stripeRows;
      int size = Math.min(stripeRows, rows.size() - from);
      Arrays.fill(places, 0);
      for (int done = 0; done < size; done += found.length) {
        int step = Math.min(found.length, size - done);
        splitters.locate(from + done, step, scratch, found);
        note(done, step);
      }
      starts[stripe][0] = from;
      for (int bucket = 0; bucket < places.length; bucket++) {
        starts[stripe][bucket + 1] = starts[stripe][bucket] + places[bucket];
        places[bucket] = starts[stripe][bucket] - from;
      }
      if (assignPlaces(size)) {
        for (int index = 0; index < rows.width(); index++) {
          reordering.apply(rows.column(index), from, order, size);
        }
      }
      return Progress.MORE;
    }

    private void note(int at, int count) {
      for (int i = 0; i < count; i++) {
        bucketOfRow[at + i] = (char) found[i];
        places[found[i]]++;
      }
    }

    /// Returns whether any row moves. None does in input that came sorted.
    private boolean assignPlaces(int size) {
      int moved = 0;
      for (int row = 0; row < size; row++) {
        int place = places[bucketOfRow[row]]++;
        order[place] = row;
        moved |= place ^ row;
      }
      return moved != 0;
    }
  }
}
