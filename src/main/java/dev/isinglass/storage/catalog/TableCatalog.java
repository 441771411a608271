package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.catalog.TableCache.Loaded;
import dev.isinglass.storage.catalog.TableCache.Source;
import dev.isinglass.storage.catalog.TableInfo.FileInfo;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.LocalFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The tables of one data folder, for all queries and threads.
public final class TableCatalog {
  private final Path dataFolder;
  private final CatalogSettings settings;
  private final Formats formats;
  private final FileFinder finder;
  private final TableCache cache;

  public TableCatalog(Path dataFolder, CatalogSettings settings) {
    this.dataFolder = dataFolder;
    this.settings = settings;
    this.formats = new Formats(settings);
    this.finder =
        new FileFinder(
            dataFolder, settings.ignoredNames(), name -> !formats.stem(name).equals(name));
    this.cache = new TableCache(formats, settings.metadataCacheBytes());
  }

  /// The tables for one query.
  ///
  /// @param skipDamaged leaves out the files whose metadata cannot be read, and lists them in
  ///     [Table#skipped]
  public Tables snapshot(boolean skipDamaged) {
    return snapshot(skipDamaged, _ -> {});
  }

  /// As [#snapshot(boolean)], for a query that may be stopped while files are first read.
  public Tables snapshot(boolean skipDamaged, Waiting waiting) {
    return new Snapshot(skipDamaged, waiting);
  }

  /// The names of the tables, sorted, without opening any.
  public List<String> names() {
    return snapshot(false).names();
  }

  /// Empty if there is no such table. A table that cannot be read is described with its error.
  public Optional<TableInfo> describe(String name) {
    List<Entry> entries = entriesNamed(name);
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    Schema schema = Schema.of();
    List<FileInfo> files = List.of();
    List<String> others = List.of();
    IsinglassException error;
    try {
      Loaded loaded = load(name, entries, _ -> {});
      files = loaded.files().stream().map(TableCatalog::describe).toList();
      others = loaded.otherFiles();
      Table table = loaded.table(false);
      schema = new Schema(table.schema().fields().subList(0, table.schema().size() - 1));
      error = table.files().stream().flatMap(f -> f.damage().stream()).findFirst().orElse(null);
    } catch (IsinglassException failure) {
      error = failure;
    }
    long rows = files.stream().mapToLong(FileInfo::rows).sum();
    return Optional.of(
        new TableInfo(tableName(entries.getFirst()), schema, files, rows, error, others));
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

  private Folder root() {
    return LocalFolder.root(dataFolder, settings.stateFolder());
  }

  private String tableName(Entry entry) {
    return formats.stem(entry.name());
  }

  private List<Entry> tableEntries(Predicate<String> tableNames) {
    return root()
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
    return exact.isEmpty() ? similar : exact;
  }

  /// Someone who sees `notes.txt` in the folder and asks for `notes` needs more than "unknown".
  private void refuseOtherFile(String table) {
    String prefix = table + ".";
    Optional<String> other =
        root()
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

  private Loaded load(String name, List<Entry> entries, Waiting waiting) {
    if (entries.size() > 1) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "The table name %s stands for both %s and %s; rename one, or give its path to read_parquet, read_csv or read_arrow"
              .formatted(name, entries.get(0).path(), entries.get(1).path()));
    }
    Entry entry = entries.getFirst();
    if (entry instanceof Folder folder && folder.child("_delta_log").isPresent()) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          ("%s is a Delta Lake table, whose files include rows that were deleted or rewritten."
                  + " Its log is not read; read_parquet('%s') reads all the files regardless")
              .formatted(entry.path(), entry.path()));
    }
    return cache.load(
        new Source(tableName(entry), null, Map.of()), finder.filesOf(entry), List.of(), waiting);
  }

  private final class Snapshot implements Tables {
    private final boolean skipDamaged;
    private final Waiting waiting;
    private final Map<String, Optional<Table>> byName = new HashMap<>();
    private final Map<Object, Table> bySource = new HashMap<>();
    private @Nullable List<String> names;

    Snapshot(boolean skipDamaged, Waiting waiting) {
      this.skipDamaged = skipDamaged;
      this.waiting = waiting;
    }

    @Override
    public synchronized List<String> names() {
      if (names == null) {
        names =
            tableEntries(_ -> true).stream()
                .map(TableCatalog.this::tableName)
                .distinct()
                .sorted()
                .toList();
      }
      return names;
    }

    @Override
    public synchronized Optional<Table> find(String name) {
      return byName.computeIfAbsent(name, this::lookUp);
    }

    private Optional<Table> lookUp(String name) {
      List<Entry> entries = entriesNamed(name);
      if (entries.isEmpty()) {
        refuseOtherFile(name);
        return Optional.empty();
      }
      // Two spellings of a name must see the same files.
      return Optional.of(
          bySource.computeIfAbsent(
              entries.stream().map(Entry::path).toList(),
              _ -> load(name, entries, waiting).table(skipDamaged)));
    }

    @Override
    public synchronized Table read(
        FileFormat kind, List<String> globs, Map<String, String> options) {
      StorageFormat format = formats.of(kind);
      format.checkOptions(options);
      Source source = new Source(callText(kind, globs), kind, Map.copyOf(options));
      return bySource.computeIfAbsent(
          source,
          _ -> {
            Folder root = root();
            List<StoredFile> listing = new ArrayList<>();
            List<String> unknown = new ArrayList<>();
            for (String glob : globs) {
              listing.addAll(finder.glob(root, glob, file -> isOf(format, file, unknown)));
            }
            return cache.load(source, listing, unknown, waiting).table(skipDamaged);
          });
    }

    /// @param unknown receives the path of a file that is of no format at all
    private boolean isOf(StorageFormat format, StoredFile file, List<String> unknown) {
      Optional<StorageFormat> found = formats.of(file);
      if (found.isEmpty()) {
        unknown.add(file.path());
      }
      return file instanceof UnreachableFile || found.equals(Optional.of(format));
    }

    private static String callText(FileFormat kind, List<String> globs) {
      String quoted =
          globs.stream()
              .map(glob -> "'" + glob.replace("'", "''") + "'")
              .collect(Collectors.joining(", "));
      return "read_%s(%s)"
          .formatted(
              kind.name().toLowerCase(Locale.ROOT),
              globs.size() == 1 ? quoted : "[" + quoted + "]");
    }
  }
}
