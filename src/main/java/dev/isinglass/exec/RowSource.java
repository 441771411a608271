package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.SlicedBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/// Rows in memory as a source: all of a batch in order, or those that a list of row numbers names.
public final class RowSource implements SeekableSource {
  private static final int SPLIT_ROWS = 16 * Batch.CAPACITY;

  private final Batch rows;
  private final @Nullable MemorySegment order;
  private final int count;
  private final Runnable onClose;

  /// @param order `count` 32-bit row numbers, or null for the first `count` rows
  public RowSource(Batch rows, @Nullable MemorySegment order, int count, Runnable onClose) {
    this.rows = rows;
    this.order = order;
    this.count = count;
    this.onClose = onClose;
  }

  /// Takes the buffer over.
  public static RowSource of(RowBuffer rows) {
    return new RowSource(rows, null, rows.size(), rows::close);
  }

  @Override
  public int splits() {
    return Math.ceilDiv(count, SPLIT_ROWS);
  }

  @Override
  public long rows(int split) {
    return Math.min(SPLIT_ROWS, count - split * SPLIT_ROWS);
  }

  @Override
  public RangeCursor cursor(Memory memory) {
    SlicedBatch slice = new SlicedBatch(memory);
    SelectedBatch selection = new SelectedBatch(memory);
    int[] picked = new int[order == null ? 0 : Math.min(count, Batch.CAPACITY)];
    long rowBytes = rows instanceof RowBuffer held ? held.byteSize() / Math.max(1, held.size()) : 0;
    return new RangeCursor(SPLIT_ROWS, count, Batch.rowsOf(rowBytes)) {
      @Override
      protected Batch read(int from, int size) {
        if (order == null) {
          return slice.slice(rows, from, size);
        }
        MemorySegment.copy(order, ValueLayout.JAVA_INT, 4L * from, picked, 0, size);
        return selection.select(rows, picked, size);
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }
}
