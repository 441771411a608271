package dev.isinglass.storage.parquet;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.OpenFile;

/// Decodes one column, forward only, from one row group after another.
interface ColumnReader {
  /// What a column of a batch should not exceed, unless one value does.
  long BATCH_BYTES = 4 << 20;

  /// Reads nothing yet.
  void open(OpenFile file, ChunkTable chunks, int rowGroup);

  /// How many rows from `firstRow` on keep a batch near [#BATCH_BYTES]: at least one. This may read
  /// page headers, but decompresses nothing.
  int affordableRows(long firstRow);

  /// The rows, valid until the next call.
  Vector read(long firstRow, int count);

  /// Gives back the buffers that can be filled again from the file.
  ///
  /// @param onLoan whether the last rows have been handed out, and so must stay as they are
  default void release(boolean onLoan) {}

  static int rowsFor(long bytes, long rows) {
    return Math.clamp((long) ((double) BATCH_BYTES * rows / Math.max(bytes, 1)), 1, Batch.CAPACITY);
  }
}
