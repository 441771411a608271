package dev.isinglass.storage;

import dev.isinglass.column.Batch;
import dev.isinglass.storage.file.BlockBytes;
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

  /// Takes remote files' bytes from here until the next call. Comes before [#open] and [#locate].
  void readFrom(BlockBytes bytes);

  /// Reads a remote task's metadata, and names the byte ranges that [#open] will then need. This
  /// waits for requests, so it is for an I/O thread.
  ///
  /// @param ranges not empty
  void locate(ScanTask task, List<RowRange> ranges, BlockBytes bytes);

  /// The next rows, or null at the end of the row group.
  @Nullable Batch next();

  /// Bytes read from files so far.
  long bytesRead();

  @Override
  void close();
}
