package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.catalog.TableCache.Loaded;
import dev.isinglass.storage.catalog.TableCache.Source;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.LocalFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.StorageFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Finds the files that a table's name or some globs stand for, and loads them through the cache.
final class DataFolder {
  private final Path dataFolder;
  private final @Nullable Path stateFolder;
  private final Formats formats;
  private final FileFinder finder;
  private final TableCache cache;

  DataFolder(Path dataFolder, CatalogSettings settings) {
    this.dataFolder = dataFolder;
    this.stateFolder = settings.stateFolder();
    this.formats = new Formats(settings);
    this.finder =
        new FileFinder(
            dataFolder,
            settings.ignoredNames(),
            name -> !formats.stem(name).equals(name),
            formats.folderDocuments());
    this.cache = new TableCache(formats, settings.metadataCacheBytes());
  }

  /// Sorted.
  List<String> tableNames() {
    return tableEntries(_ -> true).stream().map(this::tableName).distinct().sorted().toList();
  }

  private Folder root() {
    return LocalFolder.root(dataFolder, stateFolder);
  }

  String tableName(Entry entry) {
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

  /// More than one if the name is ambiguous.
  List<Entry> entriesNamed(String name) {
    List<Entry> similar = tableEntries(name::equalsIgnoreCase);
    List<Entry> exact = similar.stream().filter(entry -> tableName(entry).equals(name)).toList();
    List<Entry> named = exact.isEmpty() ? similar : exact;
    List<Entry> ofRows = named.stream().filter(entry -> !formats.holdsArrays(entry)).toList();
    return ofRows.isEmpty() ? named : ofRows;
  }

  /// Someone who sees `notes.txt` in the folder and asks for `notes` needs more than "unknown".
  void refuseOtherFile(String table) {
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

  /// @param entries what [#entriesNamed] found
  Loaded load(String name, List<Entry> entries, Waiting waiting) {
    if (entries.size() > 1) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "The table name %s stands for both %s and %s; rename one, or give its path to read_parquet, read_csv or read_arrow"
              .formatted(name, entries.get(0).path(), entries.get(1).path()));
    }
    Entry entry = entries.getFirst();
    if (entry instanceof Folder) {
      LakeFormat.refuse(root(), entry.path());
    }
    List<StoredFile> listing =
        finder.filesOf(entry, folder -> LakeFormat.refuse(folder, entry.path()));
    return cache.load(new Source(tableName(entry), null, Map.of()), listing, List.of(), waiting);
  }

  /// The files of a `read_…` call.
  Loaded read(FileFormat kind, List<String> globs, Map<String, String> options, Waiting waiting) {
    StorageFormat format = formats.of(kind);
    format.checkOptions(options);
    Folder root = root();
    List<StoredFile> listing = new ArrayList<>();
    List<String> passedOver = new ArrayList<>();
    for (String glob : globs) {
      listing.addAll(
          finder.glob(root, glob, file -> isOf(format, file, passedOver), passedOver::add));
    }
    // On a volume that ignores case, two globs may spell one file in two ways.
    Set<List<String>> seen = new HashSet<>();
    if (globs.size() > 1) {
      listing.removeIf(file -> !seen.add(List.of(ColumnNames.fold(file.path()), file.version())));
    }
    return cache.load(
        new Source(callText(kind, globs), kind, Map.copyOf(options)), listing, passedOver, waiting);
  }

  /// @param unknown receives the path of a file that is of no format at all
  private boolean isOf(StorageFormat format, StoredFile file, List<String> unknown) {
    Optional<StorageFormat> found = formats.of(file);
    if (found.isEmpty()) {
      unknown.add(file.path());
    }
    return file instanceof UnreachableFile
        || found
            .filter(other -> other.equals(format) || format.alsoReads(other.kind()))
            .isPresent();
  }

  private static String callText(FileFormat kind, List<String> globs) {
    String quoted =
        globs.stream()
            .map(glob -> "'" + glob.replace("'", "''") + "'")
            .collect(Collectors.joining(", "));
    return "%s(%s)".formatted(kind.function(), globs.size() == 1 ? quoted : "[" + quoted + "]");
  }
}
