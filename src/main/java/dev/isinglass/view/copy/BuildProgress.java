package dev.isinglass.view.copy;

import dev.isinglass.report.BuildReport;
import dev.isinglass.view.cluster.Clustering;
import org.jspecify.annotations.Nullable;

/// The counters of one build, which reports read at any time.
public final class BuildProgress implements Clustering.Observer {
  private final String view;
  private final String query;
  private BuildReport.Step step = BuildReport.Step.READING;
  private long done;
  private long total = -1;
  private long kept;
  private @Nullable String reason;

  public BuildProgress(String view, String query) {
    this.view = view;
    this.query = query;
  }

  /// @param rows negative if they are not known
  synchronized void start(BuildReport.Step next, long rows) {
    step = next;
    total = rows;
    done = 0;
  }

  synchronized void planned(long rowsKept, @Nullable String whyAll) {
    kept = rowsKept;
    reason = whyAll;
  }

  @Override
  public void sorting(long rows) {
    start(BuildReport.Step.SORTING, rows);
  }

  @Override
  public synchronized void advanced(long rows) {
    done += rows;
  }

  /// The new version has been committed.
  public synchronized void finish() {
    step = BuildReport.Step.DONE;
    total = done;
  }

  public synchronized BuildReport report() {
    return new BuildReport(view, query, step, done, total < 0 ? null : total, kept, reason);
  }
}
