package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.error.IsinglassException;
import org.jspecify.annotations.Nullable;

/// A task that claims splits and passes on their batches.
abstract class SplitReader implements Task {
  private final Source source;
  private final SplitQueue queue;
  private final Memory memory;
  private @Nullable Cursor cursor;
  private int split = SplitQueue.WAIT;

  SplitReader(Source source, SplitQueue queue, QueryContext context) {
    this.source = source;
    this.queue = queue;
    this.memory = context.memory().child();
    // Whoever announced a need has built what it wanted by the time its rows are read.
    memory.announce(0);
  }

  abstract void accept(int split, Batch batch);

  abstract void endSplit(int split);

  /// Whether the reader should pause before the next batch of the split.
  boolean mustPause(int split) {
    return false;
  }

  /// Whether a reader that pauses should give back what it can read again.
  boolean mustShrink() {
    return false;
  }

  /// Called once, when no split is left.
  void finish() {}

  /// Called when the split has failed. Returning, rather than throwing, ends this reader quietly.
  abstract void fail(int split, IsinglassException failure);

  @Override
  public final Progress step() {
    try {
      return split < 0 ? startSplit() : readBatch();
    } catch (RuntimeException | Error failure) {
      fail(split, IsinglassException.from(failure));
      return Progress.DONE;
    }
  }

  private Progress startSplit() {
    split = queue.claim();
    if (split == SplitQueue.WAIT) {
      return Progress.BLOCKED;
    }
    if (split == SplitQueue.EMPTY) {
      finish();
      return Progress.DONE;
    }
    cursor().start(split);
    return Progress.MORE;
  }

  private Progress readBatch() {
    if (queue.hasFailedBefore(split)) {
      return Progress.DONE;
    }
    if (mustPause(split)) {
      if (mustShrink()) {
        memory.shrink();
      }
      return Progress.BLOCKED;
    }
    Batch batch = cursor().next();
    if (batch == null) {
      endSplit(split);
      split = SplitQueue.WAIT;
      queue.finish();
    } else if (batch.size() > 0) {
      accept(split, batch);
    }
    return Progress.MORE;
  }

  private Cursor cursor() {
    if (cursor == null) {
      cursor = source.cursor(memory);
    }
    return cursor;
  }

  @Override
  public final void close() {
    try (memory) {
      if (cursor != null) {
        cursor.close();
      }
    }
  }
}
