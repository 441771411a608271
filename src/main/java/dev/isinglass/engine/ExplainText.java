package dev.isinglass.engine;

import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The rows of an EXPLAIN: the plan, then the decisions.
final class ExplainText {
  private ExplainText() {}

  static Stream<String> lines(QueryReport report, boolean ran) {
    List<String> lines = new ArrayList<>(String.valueOf(report.plan()).lines().toList());
    for (HookDecision hook : report.hooks()) {
      lines.add(
          "hook %s.%s: %s, %s"
              .formatted(
                  hook.function(),
                  hook.hook(),
                  hook.outcome(),
                  hook.predicate() != null ? hook.predicate() : hook.reason()));
    }
    for (ScanReport scan : report.scans()) {
      lines.add(
          "scan %s: %s %s files, %s row groups%s"
              .formatted(
                  scan.table(),
                  ran ? "read" : "would read",
                  share(scan.files()),
                  share(scan.rowGroups()),
                  scan.reason() == null ? "" : ", " + scan.reason()));
    }
    for (JoinReport join : report.joins()) {
      lines.add(
          "join %s: %s%s%s%s"
              .formatted(
                  join.type(),
                  join.method(),
                  join.condition() == null ? "" : ", " + join.condition(),
                  join.reason() == null ? "" : ", " + join.reason(),
                  ran ? "; tested " + join.pairsTested() + " pairs" : ""));
    }
    for (OffloadDecision decision : report.offload()) {
      lines.add(
          "offload %s: %s, %s"
              .formatted(decision.operator(), decision.outcome(), decision.reason()));
    }
    if (!report.cluster().equals(ClusterReport.NO_CLUSTER)) {
      ClusterReport cluster = report.cluster();
      String counts = "; stages: %d, tasks: %d".formatted(cluster.stages(), cluster.tasks());
      lines.add(
          "cluster: %s, %s%s"
              .formatted(cluster.outcome(), cluster.reason(), cluster.tasks() > 0 ? counts : ""));
    }
    for (Warning warning : report.warnings()) {
      lines.add("warning %s: %s".formatted(warning.code(), warning.detail()));
    }
    if (ran) {
      lines.add(
          "result: %s rows; planned in %s ms, ran in %s ms"
              .formatted(report.rows(), report.millis().plan(), report.millis().execute()));
    }
    return lines.stream();
  }

  private static String share(ScanReport.Count count) {
    return count.read() + " of " + count.total();
  }
}
