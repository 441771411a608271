package dev.isinglass.report;

import org.jspecify.annotations.Nullable;

/// How far the build of a materialized view has come.
///
/// @param query the id of the statement that builds it, by which to cancel it
/// @param rowsDone in this step
/// @param rowsTotal in this step; null if that is not known beforehand
/// @param rowsKept in the files of the old copy that stay as they are
/// @param reason why a refresh reads everything again
public record BuildReport(
    String view,
    String query,
    Step step,
    long rowsDone,
    @Nullable Long rowsTotal,
    long rowsKept,
    @Nullable String reason) {
  public enum Step {
    READING,
    SORTING,
    WRITING,
    DONE
  }
}
