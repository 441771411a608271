package dev.isinglass.storage.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.BlockBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decodes blocks, one after another, into reused buffers.
public interface BlockReader extends AutoCloseable {
  /// A column of a file, and the type that it has in the table. A reader delivers either that type
  /// or the file's own, which the catalog then widens; but see [StorageFormat#canReadAsText].
  record Request(int column, DataType tableType) {}

  /// Moves to a block; the one before need not be finished.
  ///
  /// @param file what this reader's format described
  /// @param columns those of the batches, in order; possibly none
  /// @param ranges the rows to deliver: ascending, disjoint and within the block
  void open(FileContents file, int block, List<Request> columns, List<RowRange> ranges);

  /// Takes remote files' bytes from here until the next call. Comes before [#open] and [#locate].
  default void readFrom(BlockBytes bytes) {}

  /// Names the byte ranges that [#open] with these arguments will read, for a remote file. It runs
  /// on an I/O thread, and may read what it needs to find them. It allocates no buffer.
  default void locate(
      FileContents file,
      int block,
      List<Request> columns,
      List<RowRange> ranges,
      BlockBytes bytes) {}

  /// The next rows, at most [Batch#CAPACITY], or null at the end of the block.
  @Nullable Batch next();

  /// Bytes read from files so far.
  long bytesRead();

  @Override
  void close();

  /// Whether a reader with this scope should stop keeping each column's decompressed data from one
  /// batch to the next. Decompressing it again is slow, but thousands of columns leave no choice.
  static boolean isCrowded(Memory reader) {
    long used = reader.used();
    long limit = reader.pool().limit();
    return used > Math.min(32 << 20, limit / 4) && (used > limit / 4 || reader.headroom() < 0);
  }
}
