package dev.isinglass.exec.scan;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.ScanReport.Count;
import dev.isinglass.storage.DataFile;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.prune.Pruner;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// The counters of one scan. Its cursors add to them, and the report reads them at any time.
final class ScanProgress {
  private final Table table;
  private final @Nullable String predicate;
  private final long totalRowGroups;
  private final long totalRows;
  private final long totalBytes;
  private final BitSet filesRead = new BitSet();
  private final Set<Pruner.Survivor> rowGroupsRead =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final LongAdder rowsRead = new LongAdder();
  private final LongAdder bytesRead = new LongAdder();
  private volatile @Nullable String reason;

  ScanProgress(Scan scan) {
    this.table = scan.table();
    Expr shown = scan.pruneBy().equals(Expr.TRUE) ? scan.filter() : scan.pruneBy();
    this.predicate = shown.equals(Expr.TRUE) ? null : SqlText.of(shown, scan.schema().names());
    this.totalRowGroups = table.files().stream().mapToLong(file -> file.rowGroups().size()).sum();
    this.totalRows = table.rows();
    this.totalBytes = table.files().stream().mapToLong(DataFile::bytes).sum();
  }

  void planned(PrunedScan pruned) {
    reason = pruned.reason();
  }

  /// Rows were ruled out after all, by pages, a bloom filter or a cut-off.
  void prunedLate() {
    reason = null;
  }

  /// May be called for several parts of one row group.
  synchronized void opened(Pruner.Survivor rowGroup) {
    filesRead.set(rowGroup.file());
    rowGroupsRead.add(rowGroup);
  }

  void read(long rows, long bytes) {
    rowsRead.add(rows);
    bytesRead.add(bytes);
  }

  synchronized ScanReport report() {
    return new ScanReport(
        table.name(),
        predicate,
        new Count(table.files().size(), filesRead.cardinality()),
        new Count(totalRowGroups, rowGroupsRead.size()),
        new Count(totalRows, rowsRead.sum()),
        totalBytes,
        bytesRead.sum(),
        reason,
        table.skipped());
  }
}
