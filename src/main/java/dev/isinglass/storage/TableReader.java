package dev.isinglass.storage;

import dev.isinglass.column.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decodes row groups, one after another, into reused buffers. Its failures are `BAD_FILE`, with
/// the file's path, whether they come from [#next] or from a batch's lazily decoded column.
public interface TableReader extends AutoCloseable {
  /// Moves to the row group of a task with this reader's columns; the one before need not be
  /// finished.
  ///
  /// @param ranges the rows to deliver: ascending and disjoint
  void open(ScanTask task, List<RowRange> ranges);

  /// The next rows, or null at the end of the row group.
  @Nullable Batch next();

  /// Bytes read from files so far.
  long bytesRead();

  @Override
  void close();
}
