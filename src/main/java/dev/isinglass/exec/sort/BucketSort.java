package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Source;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorted rows with a split for each of some [SortBuckets]. A worker sorts a bucket as it comes to
/// it, and passes the rows on while they are still in its cache.
public final class BucketSort implements Source {
  /// The engine's sort, or a device's.
  @FunctionalInterface
  public interface Permuter {
    /// The rows' numbers, 32 bits each, in stable sorted order. Called by all workers at once.
    MemorySegment permutation(Batch bucket, Memory memory);
  }

  private final SortBuckets buckets;
  private final Permuter permuter;
  private final Runnable onClose;

  /// How many rows each split gives.
  private final List<Integer> counts = new ArrayList<>();

  /// @param fetch the number of leading rows wanted
  public BucketSort(SortBuckets buckets, long fetch, Permuter permuter, Runnable onClose) {
    this.buckets = buckets;
    this.permuter = permuter;
    this.onClose = onClose;
    for (long left = fetch; left > 0 && counts.size() < buckets.count(); left -= counts.getLast()) {
      counts.add((int) Math.min(left, buckets.size(counts.size())));
    }
  }

  @Override
  public int splits() {
    return counts.size();
  }

  @Override
  public long rows(int split) {
    return counts.get(split);
  }

  @Override
  public int keysKeptTogether() {
    return 1;
  }

  @Override
  public Cursor cursor(Memory memory) {
    return new Bucket(memory);
  }

  @Override
  public void close() {
    onClose.run();
  }

  /// The rows of one bucket, unsorted. A column is copied together when it is first read.
  private final class Bucket extends LazyBatch implements Cursor {
    private final Memory memory;
    private final SelectedBatch sorted;
    private final int[] picked = new int[Batch.CAPACITY];
    private MemorySegment order = MemorySegment.NULL;
    private Memory scope;
    private int split;
    private int given;

    Bucket(Memory memory) {
      super(memory);
      this.memory = memory;
      this.sorted = new SelectedBatch(memory);
      this.scope = memory.child();
    }

    @Override
    public void start(int number) {
      split = number;
      given = 0;
      restart(buckets.size(split));
      scope.close();
      scope = memory.child();
      if (size() > 0) {
        order = permuter.permutation(this, scope);
      }
    }

    @Override
    public @Nullable Batch next() {
      int count = Math.min(buckets.batchRows(), counts.get(split) - given);
      if (count == 0) {
        return null;
      }
      MemorySegment.copy(order, ValueLayout.JAVA_INT, 4L * given, picked, 0, count);
      given += count;
      return sorted.select(this, picked, count);
    }

    @Override
    protected Vector compute(int index) {
      Vector column = scratch(index, buckets.column(index).type());
      buckets.copy(split, index, column);
      return column;
    }
  }
}
