package dev.isinglass.storage;

import dev.isinglass.column.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that is needed to read one block of a table, as plain values. Written as JSON, it gives the
/// same rows in another engine, which needs no listing and no index.
///
/// @param fingerprint a digest of the file's columns and blocks. An engine that finds others
///     refuses it.
/// @param columns where each column of the scan comes from
public record ScanTask(
    FileReference file, int fingerprint, int block, long rows, List<Origin> columns) {
  /// One of the file's columns, one value for all its rows, or a sample's draws.
  ///
  /// @param column its position in the file; negative for a value
  /// @param text the value as the file's path spells it; null for NULL
  /// @param spelling the type that the text is parsed as, before it is widened
  public record Origin(
      int column, @Nullable String text, @Nullable Kind spelling, @Nullable Draws draws) {
    public static final Origin NULL = new Origin(-1, null, null);

    public Origin(int column, @Nullable String text, @Nullable Kind spelling) {
      this(column, text, spelling, null);
    }
  }

  public ScanTask {
    columns = List.copyOf(columns);
  }
}
