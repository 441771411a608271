package dev.isinglass.report;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Everything that was decided and counted for one query, at one moment.
///
/// @param user who ran it
/// @param started when it was submitted, in ISO 8601
/// @param rows delivered so far
/// @param peakMemory the most bytes of the query budget that it held at once
/// @param build set if the statement builds a materialized view
public record QueryReport(
    String id,
    State state,
    String sql,
    String user,
    String started,
    long rows,
    @Nullable Failure error,
    @Nullable String plan,
    List<HookDecision> hooks,
    List<ScanReport> scans,
    List<OffloadDecision> offload,
    List<PluginUse> plugins,
    long bytesRead,
    long peakMemory,
    long spilledBytes,
    Millis millis,
    List<Warning> warnings,
    List<RuleUse> rules,
    List<JoinReport> joins,
    ClusterReport cluster,
    @Nullable BuildReport build) {
  /// A report without warnings, rules, joins or a cluster.
  public QueryReport(
      String id,
      State state,
      String sql,
      String user,
      String started,
      long rows,
      @Nullable Failure error,
      @Nullable String plan,
      List<HookDecision> hooks,
      List<ScanReport> scans,
      List<OffloadDecision> offload,
      List<PluginUse> plugins,
      long bytesRead,
      long peakMemory,
      long spilledBytes,
      Millis millis) {
    this(
        id,
        state,
        sql,
        user,
        started,
        rows,
        error,
        plan,
        hooks,
        scans,
        offload,
        plugins,
        bytesRead,
        peakMemory,
        spilledBytes,
        millis,
        List.of(),
        List.of(),
        List.of(),
        ClusterReport.NO_CLUSTER,
        null);
  }

  public enum State {
    PLANNED,
    QUEUED,
    RUNNING,
    FINISHED,
    FAILED,
    CANCELLED
  }

  /// Why a query failed.
  ///
  /// @param line from 1, like `column`, where the failure has a place in the SQL
  /// @param cancelledBy the user who asked for it to stop; null if none did, as when a connection
  ///     is lost
  public record Failure(
      ErrorCode code,
      String detail,
      @Nullable Integer line,
      @Nullable Integer column,
      @Nullable String cancelledBy) {
    public Failure(
        ErrorCode code, String detail, @Nullable Integer line, @Nullable Integer column) {
      this(code, detail, line, column, null);
    }

    public Failure by(@Nullable String user) {
      return new Failure(code, detail, line, column, user);
    }

    public static Failure of(IsinglassException failure) {
      Optional<IsinglassException.Position> place = failure.position();
      return new Failure(
          failure.code(),
          failure.detail(),
          place.map(IsinglassException.Position::line).orElse(null),
          place.map(IsinglassException.Position::column).orElse(null));
    }
  }

  /// A planner rule that changed the plan.
  ///
  /// @param fired how often it did
  public record RuleUse(String name, int fired) {}

  /// A plugin whose functions the query calls.
  ///
  /// @param hash SHA-256 of the jar
  public record PluginUse(String name, String version, String hash) {}

  /// Time spent waiting for admission, planning, and running until the last row was taken.
  public record Millis(double queue, double plan, double execute) {}
}
