package dev.isinglass.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.StorageFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/// Finds the file or folder that a table's name stands for.
final class DataFolder {
  private static final int MOST_NAMES = 4096;

  private final FileStore store;
  private final Formats formats;
  private final FileFinder finder;

  /// Only names that were found, so that a new table counts at once.
  private final Cache<String, TableSource> found;

  DataFolder(FileStore store, Formats formats, FileFinder finder, Duration freshness) {
    this.store = store;
    this.formats = formats;
    this.finder = finder;
    this.found =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_NAMES)
            .expireAfterWrite(freshness)
            .build();
  }

  /// Sorted.
  List<String> tableNames() {
    return tableEntries(_ -> true).stream().map(this::tableName).distinct().sorted().toList();
  }

  /// Matches without regard to case, an exact match first.
  ///
  /// @throws IsinglassException `VALIDATION`, if the name is ambiguous
  Optional<TableSource> table(String name) {
    TableSource known = found.getIfPresent(name);
    if (known != null) {
      return Optional.of(known);
    }
    List<Entry> entries = entriesNamed(name);
    if (entries.size() > 1) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "The table name %s stands for both %s and %s; rename one, or give its path to read_parquet, read_csv or read_arrow"
              .formatted(name, entries.get(0).path(), entries.get(1).path()));
    }
    Optional<TableSource> source =
        entries.stream()
            .map(entry -> TableSource.ofTable(tableName(entry), entry.path()))
            .findAny();
    source.ifPresent(table -> found.put(name, table));
    return source;
  }

  /// At most so many of a table's files that have a known extension. The listing stops there.
  List<String> someFiles(TableSource table, int most) {
    List<String> paths = new ArrayList<>();
    if (store.find(table.paths().getFirst()).orElse(null) instanceof Folder folder
        && !formats.mayClaim(folder.name())) {
      try {
        folder.walk(
            (_, name) -> finder.isVisible(name) && !formats.mayClaim(name),
            file -> {
              if (finder.isFileName(file.name())
                  && paths.add(file.path())
                  && paths.size() == most) {
                throw new CancellationException();
              }
            });
      } catch (CancellationException _) {
        // A walk has no other way out.
      }
    }
    return paths;
  }

  /// Makes every name be looked up again.
  void forgetNames() {
    found.invalidateAll();
  }

  /// Someone who sees `notes.txt` in the folder and asks for `notes` needs more than "unknown".
  void refuseOtherFile(String table) {
    String prefix = table + ".";
    Optional<String> other =
        store
            .root()
            .list(
                name ->
                    finder.isVisible(name)
                        && formats.stem(name).equals(name)
                        && (name + ".").regionMatches(true, 0, prefix, 0, prefix.length()))
            .stream()
            .filter(StoredFile.class::isInstance)
            .map(Entry::path)
            .min(Comparator.naturalOrder());
    if (other.isPresent()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "Unknown table " + table + ". " + Formats.notRead(other.get()));
    }
  }

  private String tableName(Entry entry) {
    return formats.stem(entry.name());
  }

  private List<Entry> tableEntries(Predicate<String> tableNames) {
    return store
        .root()
        .list(name -> tableNames.test(formats.stem(name)) && finder.isVisible(name))
        .stream()
        .filter(
            entry ->
                entry instanceof Folder
                    || entry instanceof UnreachableFile
                    || !tableName(entry).equals(entry.name()))
        .sorted(Comparator.comparing(Entry::path))
        .toList();
  }

  private List<Entry> entriesNamed(String name) {
    List<Entry> similar = tableEntries(name::equalsIgnoreCase);
    List<Entry> exact = similar.stream().filter(entry -> tableName(entry).equals(name)).toList();
    List<Entry> named = exact.isEmpty() ? similar : exact;
    List<Entry> ofRows =
        named.stream()
            .filter(
                it -> formats.byExtension(it.name()).filter(StorageFormat::holdsArrays).isEmpty())
            .toList();
    return ofRows.isEmpty() ? named : ofRows;
  }
}
