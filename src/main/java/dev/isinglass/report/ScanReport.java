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
/// @param progress how many of the parts that pruning left have been read to their end; null
///     until the scan starts
/// @param boxes only once the query has ended, and if it asked for them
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
    long bytesFetched,
    @Nullable Count progress,
    @Nullable FileBoxes boxes) {
  /// A report without progress or boxes.
  public ScanReport(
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
    this(
        table,
        predicate,
        files,
        rowGroups,
        rows,
        bytesTotal,
        bytesRead,
        reason,
        skippedFiles,
        listed,
        requests,
        bytesFetched,
        null,
        null);
  }

  public record Count(long total, long read) {}
}
