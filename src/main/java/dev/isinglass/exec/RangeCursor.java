package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import org.jspecify.annotations.Nullable;

/// A cursor over numbered rows, of which each split has the same share.
public abstract class RangeCursor implements Cursor {
  private final int splitRows;
  private final int rows;
  private final int batchRows;
  private int next;
  private int end;

  protected RangeCursor(int splitRows, int rows) {
    this(splitRows, rows, Batch.CAPACITY);
  }

  protected RangeCursor(int splitRows, int rows, int batchRows) {
    this.batchRows = batchRows;
    this.splitRows = splitRows;
    this.rows = rows;
  }

  /// A batch made from the `count` rows that start at `from`.
  protected abstract Batch read(int from, int count);

  @Override
  public final void start(int split) {
    next = split * splitRows;
    end = next + Math.min(splitRows, rows - next);
  }

  /// Moves to the rows from `from` to before `to`, in place of a split.
  public final void seek(int from, int to) {
    next = from;
    end = to;
  }

  @Override
  public final @Nullable Batch next() {
    if (next == end) {
      return null;
    }
    int count = Math.min(batchRows, end - next);
    next += count;
    return read(next - count, count);
  }
}
