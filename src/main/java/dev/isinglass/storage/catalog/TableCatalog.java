package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.catalog.TableCache.Loaded;
import dev.isinglass.storage.catalog.TableInfo.FileInfo;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.format.FileContents;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The tables of one data folder, for all queries and threads.
public final class TableCatalog {
  private final DataFolder folder;

  public TableCatalog(Path dataFolder, CatalogSettings settings) {
    this.folder = new DataFolder(dataFolder, settings);
  }

  /// The format that the extension of a path or glob stands for.
  public static Optional<FileFormat> formatOf(String path) {
    return new Formats(CatalogSettings.DEFAULT).byExtension(path);
  }

  /// The tables for one query.
  ///
  /// @param skipDamaged leaves out the files whose metadata cannot be read, and lists them in
  ///     [dev.isinglass.storage.Table#skipped]
  public Tables snapshot(boolean skipDamaged) {
    return snapshot(skipDamaged, _ -> {});
  }

  /// As [#snapshot(boolean)], for a query that may be stopped while files are first read.
  public Tables snapshot(boolean skipDamaged, Waiting waiting) {
    return new CatalogSnapshot(folder, skipDamaged, waiting);
  }

  /// The names of the tables, sorted, without opening any.
  public List<String> names() {
    return folder.tableNames();
  }

  /// Empty if there is no such table. A table that cannot be read is described with its error.
  public Optional<TableInfo> describe(String name) {
    List<Entry> entries = folder.entriesNamed(name);
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    Schema schema = Schema.of();
    List<FileInfo> files = List.of();
    List<String> others = List.of();
    IsinglassException error;
    try {
      Loaded loaded = folder.load(name, entries, _ -> {});
      files = loaded.files().stream().map(TableCatalog::describe).toList();
      others = loaded.otherFiles();
      MergedTable table = loaded.table(false);
      schema = table.schema().select(table.visibleColumns());
      error = table.problem().orElse(null);
    } catch (IsinglassException failure) {
      error = failure;
    }
    long rows = files.stream().mapToLong(FileInfo::rows).sum();
    return Optional.of(
        new TableInfo(folder.tableName(entries.getFirst()), schema, files, rows, error, others));
  }

  private static FileInfo describe(SourceFile file) {
    FileContents contents = file.contents();
    return new FileInfo(
        file.path(),
        file.stored().size(),
        contents == null
            ? 0
            : IntStream.range(0, contents.blocks()).mapToLong(contents::rows).sum(),
        contents == null ? 0 : contents.blocks(),
        file.damage() == null ? null : file.damage().detail());
  }
}
