package dev.isinglass.report;

/// Whether a query left the server, and what it ran on the cluster.
///
/// @param reason why it stayed or fell back; or else what the server ran itself, and why
/// @param tasks those that succeeded, each once
/// @param retried tasks that were run again, because an executor or its output was lost
public record ClusterReport(Outcome outcome, String reason, int stages, long tasks, long retried) {
  public enum Outcome {
    /// The server ran it all, by choice.
    LOCAL,
    /// The cluster ran some of it; in a plan that has not run, was chosen to.
    DISTRIBUTED,
    /// The cluster failed before any row was sent, and the server ran it all.
    FALLBACK
  }

  public static final ClusterReport NO_CLUSTER = local("the server has no cluster");

  public static ClusterReport local(String reason) {
    return new ClusterReport(Outcome.LOCAL, reason, 0, 0, 0);
  }
}
