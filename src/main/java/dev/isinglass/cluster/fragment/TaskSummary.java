package dev.isinglass.cluster.fragment;

import dev.isinglass.report.HookDecision;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.ScanReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a task ended. A query's own error comes back here, as data: were it thrown, the cluster
/// would run the task again and lose its code.
///
/// @param failure follows the rows that the task did give
public record TaskSummary(Written written, QueryReport.@Nullable Failure failure, Counts counts) {
  /// What went out.
  ///
  /// @param rows those offered, of which a sample keeps only some
  /// @param bucketBytes for each bucket up to the last that has any
  /// @param layout differs if a second run has spread the rows over the buckets in another way
  /// @param tooLarge whether the task gave up, and returned nothing
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and there may be thousands of each.
  public record Written(long rows, long[] bucketBytes, long layout, boolean tooLarge) {}

  /// For the query's report.
  ///
  /// @param files the numbers of those that the scan read
  /// @param joins from the lowest up
  public record Counts(
      @Nullable ScanReport scan,
      List<Integer> files,
      List<JoinReport> joins,
      List<OffloadDecision> offload,
      List<HookDecision> hooks,
      long spilledBytes) {}
}
