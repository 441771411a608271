package dev.isinglass.view.copy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.SqlText;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.view.store.StoredCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Reads the files of materialized views, with the machinery that reads the data folder.
public final class CopyFiles implements AutoCloseable {
  private static final long METADATA_CACHE_BYTES = 32L << 20;

  private final Path folder;
  private final TableCatalog catalog;

  public CopyFiles(Path folder) {
    this.folder = folder;
    this.catalog =
        new TableCatalog(folder, new CatalogSettings(List.of(), METADATA_CACHE_BYTES, null));
  }

  /// A materialized view as a table.
  ///
  /// @param warnings for the report of a query that scans it
  /// @throws IsinglassException `BAD_FILE`, if a file has been lost or changed
  public Table table(
      String name, StoredCopy copy, Supplier<List<Warning>> warnings, Waiting waiting) {
    if (!isWhole(copy)) {
      throw new IsinglassException(
          ErrorCode.BAD_FILE,
          "Files of the materialized view %s are missing from the state folder, or damaged. Run REFRESH MATERIALIZED VIEW %s"
              .formatted(name, SqlText.identifier(name)));
    }
    return new CopyTable(name, copy, read(copy.parts(), waiting), warnings);
  }

  Path folder() {
    return folder;
  }

  boolean isWhole(StoredCopy copy) {
    return copy.parts().stream()
        .allMatch(part -> folder.resolve(part.file()).toFile().length() == part.bytes());
  }

  /// @param parts not empty
  Table read(List<StoredCopy.Part> parts, Waiting waiting) {
    List<String> files = parts.stream().map(StoredCopy.Part::file).toList();
    return catalog.snapshot(false, waiting).read("parquet", files, Map.of());
  }

  @Override
  public void close() {
    catalog.close();
  }
}
