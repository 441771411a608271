package dev.isinglass.storage.catalog;

import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.index.FolderFilter;
import dev.isinglass.storage.index.Total;
import java.util.BitSet;
import java.util.List;

/// Tells which partition folders any of a query's scans of one table needs.
record PartitionFilter(TableVersion table, List<ScanFilter> scans) implements FolderFilter {
  @Override
  public Need of(String folder) {
    Need most = Need.NONE;
    for (ScanFilter scan : scans) {
      Need need = of(folder, scan);
      most = need.compareTo(most) > 0 ? need : most;
    }
    return most;
  }

  private Need of(String folder, ScanFilter scan) {
    BitSet keysToCome = new BitSet();
    Statistics statistics =
        TableBounds.statistics(
            () -> table.files().total(Total.ROWS),
            subject -> {
              boolean isKey = table.merge().isPartition(subject.column());
              Interval value = isKey ? table.bounds().ofPath(folder + "/", subject) : null;
              keysToCome.set(subject.column(), isKey && value == null);
              return value == null
                  ? StoredIntervals.unknown(table.bounds().typeOf(subject))
                  : value;
            });
    if (scan.undecided(statistics, scan.conditions()) == null) {
      return Need.NONE;
    }
    return keysToCome.isEmpty() ? Need.ALL : Need.SOME;
  }
}
