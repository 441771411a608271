package dev.isinglass.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What one scan read, out of what there was.
///
/// @param bytesTotal the size of the table's files, all columns included
/// @param reason why the filter pruned nothing
/// @param listed when the table's listing was taken
public record ScanReport(
    String table,
    @Nullable String predicate,
    Count files,
    Count rowGroups,
    Count rows,
    long bytesTotal,
    long bytesRead,
    @Nullable String reason,
    List<SkippedFile> skippedFiles,
    String listed) {
  public record Count(long total, long read) {}
}
