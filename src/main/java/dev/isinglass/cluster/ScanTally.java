package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.exec.scan.ScanSurvey;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.ScanReport;
import dev.isinglass.storage.Table;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The report of a scan that tasks share. They add to it, and the report reads it at any time.
final class ScanTally implements Decisions.LiveScan {
  private final Table table;
  private final ScanReport unread;
  private final BitSet files = new BitSet();
  private ScanReport.@Nullable Count progress;
  private @Nullable String reason;
  private long rowGroups;
  private long rows;
  private long bytes;
  private long requests;
  private long fetched;

  ScanTally(Scan scan) {
    this.table = scan.table();
    this.unread = ScanSurvey.unread(scan);
  }

  Table table() {
    return table;
  }

  /// @param whyUnpruned as [ScanReport#reason], of the server's own pruning
  synchronized void planned(int tasks, @Nullable String whyUnpruned) {
    progress = new ScanReport.Count(tasks, 0);
    reason = whyUnpruned;
  }

  synchronized void add(TaskSummary.Counts task) {
    ScanReport.Count before = Objects.requireNonNull(progress);
    progress = new ScanReport.Count(before.total(), before.read() + 1);
    ScanReport part = task.scan();
    if (part != null) {
      task.files().forEach(files::set);
      rowGroups += part.rowGroups().read();
      rows += part.rows().read();
      bytes += part.bytesRead();
      requests += part.requests();
      fetched += part.bytesFetched();
      reason = part.reason() == null && part.rows().read() < part.rows().total() ? null : reason;
    }
  }

  @Override
  public synchronized ScanReport report(boolean withBoxes) {
    return new ScanReport(
        unread.table(),
        unread.predicate(),
        new ScanReport.Count(unread.files().total(), files.cardinality()),
        new ScanReport.Count(unread.rowGroups().total(), rowGroups),
        new ScanReport.Count(unread.rows().total(), rows),
        unread.bytesTotal(),
        bytes,
        reason,
        unread.skippedFiles(),
        unread.listed(),
        requests,
        fetched,
        progress,
        withBoxes ? table.boxes(files).orElse(null) : null);
  }
}
