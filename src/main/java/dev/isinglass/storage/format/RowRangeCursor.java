package dev.isinglass.storage.format;

import dev.isinglass.column.Batch;
import dev.isinglass.storage.RowRange;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/// Cuts the rows that a [BlockReader] was asked for into batches.
public final class RowRangeCursor {
  private Iterator<RowRange> ranges = Collections.emptyIterator();
  private long rangeEnd;
  private long firstRow;
  private int size;

  public void open(List<RowRange> rows) {
    ranges = rows.iterator();
    rangeEnd = 0;
    firstRow = 0;
    size = 0;
  }

  /// Moves to the next batch, as large as can be; false if there is none.
  public boolean next() {
    firstRow += size;
    size = 0;
    while (firstRow == rangeEnd) {
      if (!ranges.hasNext()) {
        return false;
      }
      RowRange range = ranges.next();
      firstRow = range.from();
      rangeEnd = range.to();
    }
    size = (int) Math.min(Batch.CAPACITY, rangeEnd - firstRow);
    return true;
  }

  /// Leaves all but so many of this batch's rows to the next.
  public void limit(int rows) {
    size = Math.min(size, rows);
  }

  /// Of this batch, within the block.
  public long firstRow() {
    return firstRow;
  }

  public int size() {
    return size;
  }
}
