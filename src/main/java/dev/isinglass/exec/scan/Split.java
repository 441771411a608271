package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.prune.Pruner;
import java.util.ArrayList;
import java.util.List;

/// Some rows of one row group.
///
/// @param rowGroup its position among those that survived pruning
record Split(int rowGroup, RowRange rows) {
  /// Smaller parts would spend too much of their time on dictionaries and on finding their pages.
  private static final long SMALLEST_PART = 32L * Batch.CAPACITY;

  /// One split for each row group, but several for large ones if workers would stand idle.
  static List<Split> of(List<Pruner.Survivor> rowGroups, int workers) {
    int wanted = rowGroups.isEmpty() ? 1 : Math.ceilDiv(workers, rowGroups.size());
    List<Split> splits = new ArrayList<>(rowGroups.size());
    for (int index = 0; index < rowGroups.size(); index++) {
      long rows = rowGroups.get(index).rowGroup().rows();
      long part = Math.ceilDiv(rows, Math.clamp(rows / SMALLEST_PART, 1, wanted));
      for (long from = 0; from < rows; from += part) {
        splits.add(new Split(index, new RowRange(from, Math.min(rows, from + part))));
      }
    }
    return splits;
  }

  /// The parts of `ranges` that lie in this split.
  List<RowRange> within(List<RowRange> ranges) {
    List<RowRange> parts = new ArrayList<>(ranges.size());
    for (RowRange range : ranges) {
      if (range.from() < rows.to() && range.to() > rows.from()) {
        parts.add(
            new RowRange(Math.max(range.from(), rows.from()), Math.min(range.to(), rows.to())));
      }
    }
    return parts;
  }
}
