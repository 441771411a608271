package dev.isinglass.exec.scan;

import dev.isinglass.exec.FilterChannels;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.ScanReport;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import org.jspecify.annotations.Nullable;

/// What pruning leaves of a scan, for a caller that will not read it itself.
public final class ScanSurvey {
  private static final int SAMPLED_ROW_GROUPS = 1024;

  private final PrunedScan pruned;

  /// @param filters what the joins above have published so far
  /// @param checkpoint throws to stop
  public ScanSurvey(
      Scan scan,
      FilterChannels filters,
      boolean hooksOn,
      Decisions decisions,
      Runnable checkpoint) {
    this.pruned = PrunedScan.of(scan, filters, hooksOn, decisions, checkpoint);
  }

  /// The report of a scan that has read nothing.
  public static ScanReport unread(Scan scan) {
    return new ScanProgress(scan).report(/* withBoxes= */ false);
  }

  public ScanPlan plan() {
    return pruned.plan();
  }

  /// As [ScanReport#reason].
  public @Nullable String reason() {
    return pruned.reason();
  }

  /// Roughly the rows that are left.
  public long rows() {
    return rowsLeftBy(new FilterChannels());
  }

  /// The same, less those that a top-k above is likely to rule out once it runs.
  public long likelyRows() {
    FilterChannels guesses = new FilterChannels();
    pruned.rankings().forEach(ranking -> ranking.guessCutoff(guesses));
    return rowsLeftBy(guesses);
  }

  private long rowsLeftBy(FilterChannels cutoffs) {
    int size = plan().size();
    int sampled = Math.min(size, SAMPLED_ROW_GROUPS);
    double rows = 0;
    for (int turn = 0; turn < sampled; turn++) {
      int number = (int) ((long) turn * size / sampled);
      ScanPlan.Survivor survivor = plan().survivor(number);
      Split split = new Split(number, survivor, new RowRange(0, survivor.rowGroup().rows()));
      if (pruned.rankings().stream().noneMatch(ranking -> ranking.cannotWin(split, cutoffs))) {
        rows += (double) split.rows().size() * size / sampled;
      }
    }
    return Math.round(rows);
  }
}
