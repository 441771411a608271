package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.exec.Cursor;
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
  private @Nullable Split split;
  private boolean opened;
  private long bytesCounted;

  ScanCursor(
      PrunedScan pruned,
      Splits splits,
      TableReader reader,
      RowSelection selection,
      ScanProgress progress) {
    this.pruned = pruned;
    this.splits = splits;
    this.reader = reader;
    this.selection = selection;
    this.progress = progress;
  }

  @Override
  public void start(int number) {
    split = splits.get(number);
    opened = false;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = split == null ? null : read(split);
    count(batch == null ? 0 : batch.size());
    if (batch == null) {
      split = null;
      return null;
    }
    return selection.apply(batch);
  }

  @Override
  public void close() {
    try (reader) {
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
    return opened || open(current) ? reader.next() : null;
  }

  /// False if bloom filters and page indexes leave nothing of the split.
  private boolean open(Split current) {
    ScanPlan.Survivor survivor = current.survivor();
    List<RowRange> ranges =
        current.within(pruned.pruner().rowsToRead(survivor, pruned.pageHooks()));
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
