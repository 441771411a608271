package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A table as a person browsing the data folder sees it.
///
/// @param schema without the hidden `_file` column; empty if none could be made
/// @param rows in the files that could be read
/// @param error why a query of the whole table fails
/// @param otherFiles files in the table's folder that are of no known format, and so are not read
public record TableInfo(
    String name,
    Schema schema,
    List<FileInfo> files,
    long rows,
    @Nullable IsinglassException error,
    List<String> otherFiles) {

  /// One file of the table.
  ///
  /// @param error why the file's metadata cannot be read
  public record FileInfo(
      String path, long bytes, long rows, int rowGroups, @Nullable String error) {}
}
