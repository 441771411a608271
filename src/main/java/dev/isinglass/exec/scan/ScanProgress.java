package dev.isinglass.exec.scan;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.ScanReport.Count;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.file.Traffic;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// The counters of one scan. Its cursors add to them, and the report reads them at any time.
final class ScanProgress {
  private final Table table;
  private final @Nullable String predicate;
  private final BitSet filesRead = new BitSet();
  private final BitSet rowGroupsRead = new BitSet();
  private final LongAdder rowsRead = new LongAdder();
  private final LongAdder bytesRead = new LongAdder();
  private final Traffic traffic = new Traffic();
  private final LongAdder splitsDone = new LongAdder();
  private volatile int splits = -1;
  private volatile @Nullable String reason;

  ScanProgress(Scan scan) {
    this.table = scan.table();
    Expr shown = scan.pruneBy().equals(Expr.TRUE) ? scan.filter() : scan.pruneBy();
    this.predicate = shown.equals(Expr.TRUE) ? null : SqlText.of(shown, scan.schema().names());
  }

  Traffic traffic() {
    return traffic;
  }

  void planned(PrunedScan pruned) {
    reason = pruned.reason();
  }

  /// A scan that is opened again starts from none.
  void started(int splitCount) {
    splitsDone.reset();
    splits = splitCount;
  }

  void splitDone() {
    splitsDone.increment();
  }

  /// Rows were ruled out after all, by pages, a bloom filter or a cut-off.
  void prunedLate() {
    reason = null;
  }

  /// May be called for several parts of one row group.
  synchronized void opened(int number, ScanPlan.Survivor rowGroup) {
    filesRead.set(rowGroup.file());
    rowGroupsRead.set(number);
  }

  void read(long rows, long bytes) {
    rowsRead.add(rows);
    bytesRead.add(bytes);
  }

  synchronized ScanReport report(boolean withBoxes) {
    Table.Size size = table.size();
    return new ScanReport(
        table.name(),
        predicate,
        new Count(size.files(), filesRead.cardinality()),
        new Count(size.rowGroups(), rowGroupsRead.cardinality()),
        new Count(size.rows(), rowsRead.sum()),
        size.bytes(),
        bytesRead.sum(),
        reason,
        table.skipped(),
        table.listed().truncatedTo(ChronoUnit.MILLIS).toString(),
        traffic.requests(),
        traffic.bytes(),
        splits < 0 ? null : new Count(splits, Math.min(splits, splitsDone.sum())),
        withBoxes ? table.boxes(filesRead).orElse(null) : null);
  }
}
