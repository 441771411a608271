package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.IndexProgress;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.IndexState;
import dev.isinglass.storage.index.Total;
import java.time.Instant;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A table as a person browsing the data folder sees it. The lists are read from the index as they
/// are walked, so walk them rather than pick from them.
///
/// @param schema without the hidden columns; empty if none could be made
/// @param metadata of each column, such as its `units`
/// @param rows in the files that could be read
/// @param error why a query of the whole table fails
/// @param otherFiles files in the table's folder that are of no known format, and so are not read
/// @param listed when the listing was taken; null if none has ended
/// @param indexing set while many files are being read. The rest is then as it was before that.
public record TableInfo(
    String name,
    Schema schema,
    List<Map<String, String>> metadata,
    List<FileInfo> files,
    long rows,
    long bytes,
    @Nullable IsinglassException error,
    List<String> otherFiles,
    @Nullable Instant listed,
    @Nullable IndexProgress indexing) {
  /// One file of the table.
  ///
  /// @param error why the file's metadata cannot be read
  public record FileInfo(
      String path, long bytes, long rows, int rowGroups, @Nullable String error) {
    static FileInfo of(FileEntry entry) {
      FileEntry.Damage damage = entry.damage();
      return new FileInfo(
          entry.path(),
          entry.file().size(),
          entry.contents().rows(),
          entry.contents().blocks(),
          damage == null ? null : damage.detail());
    }
  }

  static TableInfo failed(String name, IsinglassException error, @Nullable IndexProgress indexing) {
    return new TableInfo(
        name, Schema.of(), List.of(), List.of(), 0, 0, error, List.of(), null, indexing);
  }

  static TableInfo of(OpenTable open, IndexState state, @Nullable IndexProgress indexing) {
    Schema schema = Schema.of();
    List<Map<String, String>> metadata = List.of();
    IsinglassException error;
    try {
      MergedTable table = open.table(state, false);
      schema = table.schema().select(table.visibleColumns());
      metadata = table.visibleColumns().stream().map(it -> table.notes(it).metadata()).toList();
      error = table.problem().orElse(null);
    } catch (IsinglassException failure) {
      error = failure;
    }
    IndexSnapshot files = state.files();
    return new TableInfo(
        open.indexer().name(),
        schema,
        metadata,
        entries(files, FileInfo::of, Total.SOUND_FILES, Total.DAMAGED_FILES),
        files.total(Total.ROWS),
        files.total(Total.SOUND_BYTES) + files.total(Total.DAMAGED_BYTES),
        error,
        entries(files, FileEntry::path, Total.OTHER_FILES),
        state.listed(),
        indexing);
  }

  private static <T> List<T> entries(
      IndexSnapshot files, Function<FileEntry, T> view, Total... counted) {
    return new AbstractList<>() {
      @Override
      public int size() {
        return Math.toIntExact(Stream.of(counted).mapToLong(files::total).sum());
      }

      @Override
      public T get(int index) {
        return stream().skip(Objects.checkIndex(index, size())).findFirst().orElseThrow();
      }

      @Override
      public Iterator<T> iterator() {
        return stream().iterator();
      }

      @Override
      public Stream<T> stream() {
        return files.entries(counted).map(view);
      }
    };
  }
}
