package dev.isinglass.storage.catalog;

import com.github.benmanes.caffeine.cache.Interner;
import com.google.common.base.Suppliers;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.FileReference;
import dev.isinglass.storage.catalog.FileDescriptions.Description;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.FileEntry.Contents;
import dev.isinglass.storage.index.FileEntry.Role;
import dev.isinglass.storage.index.IndexSource;
import dev.isinglass.storage.index.IndexedFile;
import dev.isinglass.storage.index.ListedFile;
import dev.isinglass.storage.index.ListedFile.Kind;
import dev.isinglass.storage.index.Listing;
import dev.isinglass.storage.index.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Gives an index the files of one table.
record FileIndexer(
    TableSource source,
    FileStore store,
    Formats formats,
    FileFinder finder,
    FileDescriptions descriptions)
    implements IndexSource {
  private static final Interner<StoredColumn> COLUMNS = Interner.newWeakInterner();

  @Override
  public String name() {
    return source.name();
  }

  @Override
  public int concurrency() {
    return store.concurrency();
  }

  @Override
  public void list(Listing listing) {
    finder.list(source, listing);
  }

  /// A long listing is old by the time that its last file is read, and that need not fail a query.
  @Override
  public Optional<IndexedFile> describe(ListedFile file, boolean besideRows, boolean keep) {
    IndexedFile found = attempt(file, besideRows, keep);
    if (found.entry().damage() == null) {
      return Optional.of(found);
    }
    return now(file).map(now -> now.equals(file) ? found : attempt(now, besideRows, keep));
  }

  private Optional<ListedFile> now(ListedFile file) {
    return switch (store.find(file.path()).orElse(null)) {
      case null -> Optional.empty();
      case StoredFile stored when file.kind() != Kind.CLAIMED ->
          Optional.of(ListedFile.of(stored, file.kind()));
      case Folder folder
          when file.kind() == Kind.CLAIMED
              && formats.claim(folder) instanceof ClaimedFolder claimed ->
          Optional.of(ListedFile.of(claimed, Kind.CLAIMED));
      default -> Optional.of(file);
    };
  }

  private IndexedFile attempt(ListedFile file, boolean besideRows, boolean keep) {
    if (file.kind() == Kind.PASSED_OVER) {
      return unread(file, Role.OTHER);
    }
    Supplier<StoredFile> stored =
        Suppliers.memoize(
            () ->
                descriptions.locate(
                    file.path(), file.size(), file.version(), file.kind() == Kind.CLAIMED));
    Role role = Role.UNREACHABLE;
    try {
      StorageFormat format = formatOf(file, stored).orElse(null);
      if (format == null) {
        return unread(file, Role.OTHER);
      }
      role = source.format() == null && format.holdsArrays() ? Role.ARRAYS : Role.ROWS;
      return role == Role.ARRAYS && besideRows
          ? unread(file, Role.DISPLACED)
          : read(file, role, descriptions.toIndex(reference(file, format.name()), stored, keep));
    } catch (RuntimeException failure) {
      IsinglassException damage = MalformedFileException.naming(file.path(), failure);
      if (!isAboutTheFile(damage)) {
        throw damage;
      }
      FileEntry.Damage kept = new FileEntry.Damage(damage.code(), damage.detail());
      return new IndexedFile(new FileEntry(file, role, "", true, kept, Contents.NONE));
    }
  }

  static boolean isAboutTheFile(IsinglassException failure) {
    return failure.code() == ErrorCode.BAD_FILE || failure.code() == ErrorCode.FORBIDDEN_PATH;
  }

  FileReference reference(ListedFile file, String format) {
    return new FileReference(
        file.path(),
        file.size(),
        file.version(),
        file.kind() == Kind.CLAIMED,
        format,
        source.options());
  }

  private Optional<StorageFormat> formatOf(ListedFile file, Supplier<StoredFile> stored) {
    if (file.version().isEmpty() && stored.get() instanceof UnreachableFile unreachable) {
      throw unreachable.failure();
    }
    StorageFormat wanted = source.format();
    if (wanted != null && file.kind() != Kind.FOUND) {
      return Optional.of(wanted);
    }
    String name = file.path().substring(file.path().lastIndexOf('/') + 1);
    Optional<StorageFormat> found =
        file.kind() == Kind.FOUND && name.contains(".")
            ? formats.byExtension(name)
            : formats.byContents(stored.get());
    return wanted == null ? found : found.filter(source::takes).map(_ -> wanted);
  }

  private static IndexedFile unread(ListedFile file, Role role) {
    return new IndexedFile(new FileEntry(file, role, "", true, null, Contents.NONE));
  }

  private static IndexedFile read(ListedFile file, Role role, Description description) {
    FileContents contents = description.contents();
    List<String> names = ColumnNames.distinct(contents.schema().names());
    Set<String> twins = ColumnNames.twins(names);
    List<String> keys = List.copyOf(HivePartitions.byColumn(file.path()).keySet());
    List<StoredColumn> columns = new ArrayList<>(names.size());
    for (String name : names) {
      int position = columns.size();
      Optional<String> unreadable = contents.unreadable(position);
      ColumnNotes notes = contents.notes(position);
      columns.add(
          COLUMNS.intern(
              new StoredColumn(
                  name,
                  contents.schema().type(position),
                  !twins.isEmpty() && twins.contains(ColumnNames.fold(name)),
                  keyNamed(name, keys),
                  description.format().canReadAsText(),
                  unreadable.isPresent(),
                  unreadable
                      .map(why -> notes.refused("The column " + name + " " + why))
                      .orElse(notes))));
    }
    String format = description.format().name();
    return IndexedFile.of(
        file.path(),
        contents,
        columns,
        found -> new FileEntry(file, role, format, description.settled(), null, found));
  }

  private static @Nullable String keyNamed(String name, List<String> keys) {
    if (keys.isEmpty() || keys.contains(name)) {
      return keys.isEmpty() ? null : name;
    }
    String folded = ColumnNames.fold(name);
    return keys.stream().filter(key -> ColumnNames.fold(key).equals(folded)).findAny().orElse(null);
  }
}
