package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import org.jspecify.annotations.Nullable;

/// One worker's way through a source. It may move between threads, but only one uses it at a time.
public interface Cursor extends AutoCloseable {
  /// Moves to the beginning of a split.
  void start(int split);

  /// The next batch, or null at the end of the split. Does a bounded amount of work, and returns an
  /// empty batch rather than search on, so that the pool can switch queries and see a cancellation.
  /// So an empty batch from a cursor below is passed on at once: a scan may be [waiting][Slice].
  @Nullable Batch next();

  @Override
  default void close() {}
}
