package dev.isinglass.exec.scan;

import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import java.util.ArrayList;
import java.util.List;

/// Some rows of one row group.
///
/// @param rowGroup its position among those that survived pruning
record Split(int rowGroup, ScanPlan.Survivor survivor, RowRange rows) {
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
