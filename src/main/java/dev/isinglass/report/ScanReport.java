package dev.isinglass.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What one scan read, out of what there was.
///
/// @param bytesTotal the size of the table's files, all columns included
/// @param reason why the filter pruned nothing
/// @param listed when the table's listing was taken
/// @param requests that the scan made of a bucket, retries included
/// @param bytesFetched what those brought, whether or not it was then read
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
    String listed,
    long requests,
    long bytesFetched) {
  public record Count(long total, long read) {}
}
