package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Slice;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.TableReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One worker's reader of a scan's splits.
final class ScanCursor implements Cursor {
  private final PrunedScan pruned;
  private final Splits splits;
  private final TableReader reader;
  private final RowSelection selection;
  private final ScanProgress progress;

  /// Null for files on this machine, which a worker reads itself.
  private final @Nullable ReadAhead ahead;

  private ReadAhead.@Nullable Fetch fetch;
  private @Nullable Split split;
  private int number;
  private boolean opened;
  private long bytesCounted;

  ScanCursor(
      PrunedScan pruned,
      Splits splits,
      TableReader reader,
      RowSelection selection,
      ScanProgress progress,
      @Nullable ReadAhead ahead) {
    this.pruned = pruned;
    this.splits = splits;
    this.reader = reader;
    this.selection = selection;
    this.progress = progress;
    this.ahead = ahead;
  }

  @Override
  public void start(int number) {
    leaveSplit();
    this.number = number;
    split = splits.get(number);
    opened = false;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = split == null ? null : read(split);
    count(batch == null ? 0 : batch.size());
    if (batch == null) {
      if (split != null) {
        progress.splitDone();
      }
      leaveSplit();
      return null;
    }
    return opened ? selection.apply(batch) : batch;
  }

  @Override
  public void close() {
    try (reader) {
      leaveSplit();
      count(0);
    }
  }

  private @Nullable Batch read(Split current) {
    if (current.rows().size() == 0) {
      return null;
    }
    if (pruned.cannotWin(current)) {
      progress.prunedLate();
      return null;
    }
    if (opened) {
      return reader.next();
    }
    if (ahead == null) {
      return open(current, pruned.rowsOf(current)) ? reader.next() : null;
    }
    if (fetch == null) {
      fetch = ahead.claim(number);
    }
    if (!fetch.ready.isDone()) {
      Slice.yieldUntil(fetch.ready);
      return Batch.of(0);
    }
    if (fetch.ready.isCompletedExceptionally()) {
      throw IsinglassException.from(fetch.ready.exceptionNow());
    }
    reader.readFrom(fetch.bytes);
    return open(current, fetch.ready.resultNow()) ? reader.next() : null;
  }

  private void leaveSplit() {
    if (fetch != null) {
      fetch.close();
    } else if (ahead != null && split != null) {
      ahead.skip(number);
    }
    fetch = null;
    split = null;
  }

  /// False if there are no rows to read.
  private boolean open(Split current, List<RowRange> ranges) {
    ScanPlan.Survivor survivor = current.survivor();
    if (!ranges.equals(List.of(current.rows()))) {
      progress.prunedLate();
    }
    if (ranges.isEmpty()) {
      return false;
    }
    progress.opened(current.rowGroup(), survivor);
    selection.startRowGroup(survivor.undecided());
    reader.open(pruned.plan().task(current.rowGroup()), ranges);
    opened = true;
    return true;
  }

  /// Columns are read lazily, so a batch's bytes are known only at the next call.
  private void count(int rows) {
    long bytes = reader.bytesRead();
    progress.read(rows, bytes - bytesCounted);
    bytesCounted = bytes;
  }
}
