package dev.isinglass.storage.catalog;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.TableShare;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.file.Traffic;
import dev.isinglass.storage.index.FolderFilter;
import dev.isinglass.storage.index.IndexProgress;
import dev.isinglass.storage.index.IndexState;
import dev.isinglass.storage.index.TableIndex;
import dev.isinglass.storage.learned.LearnedStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The tables of one data folder or bucket, for all queries and threads.
public final class TableCatalog implements AutoCloseable {
  private final FileStore store;
  private final Formats formats;
  private final OpenTables tables;
  private final DataFolder folder;

  public TableCatalog(Path dataFolder, CatalogSettings settings) {
    this(new LocalStore(dataFolder, settings.stateFolder()), settings);
  }

  /// A catalog that closes the store when it is closed.
  public TableCatalog(FileStore store, CatalogSettings settings) {
    this.store = store;
    this.formats = new Formats(new LearnedStore(settings.stateFolder()));
    FileFinder finder = new FileFinder(store, formats, settings.ignoredNames());
    this.tables = new OpenTables(store, settings, formats, finder);
    this.folder = new DataFolder(store, formats, finder, tables.freshness());
  }

  /// The tables for one query.
  ///
  /// @param skipDamaged leaves out the files whose metadata cannot be read, and lists them in
  ///     [dev.isinglass.storage.Table#skipped]
  public CatalogSnapshot snapshot(boolean skipDamaged) {
    return snapshot(skipDamaged, _ -> {});
  }

  /// As [#snapshot(boolean)], for a query that may be stopped while files are listed or first read.
  public CatalogSnapshot snapshot(boolean skipDamaged, Waiting waiting) {
    return new CatalogSnapshot(this, skipDamaged, false, waiting);
  }

  /// As [#snapshot(boolean, Waiting)], but each table is listed now, whatever the freshness.
  public CatalogSnapshot freshSnapshot(Waiting waiting) {
    folder.forgetNames();
    return new CatalogSnapshot(this, false, true, waiting);
  }

  /// The tables, for their columns alone: a large one is neither listed nor indexed for that.
  public Tables outlines(Waiting waiting) {
    return new Outlines(this, waiting);
  }

  /// All that the bucket has been asked; empty for a folder.
  public Optional<Traffic> traffic() {
    return store.traffic();
  }

  /// The names of the tables, sorted, without opening any.
  public List<String> names() {
    return folder.tableNames();
  }

  /// Empty if there is no such table. A table that cannot be read is described with its error.
  ///
  /// It waits for the files to be indexed, unless someone else has already begun on many of them.
  public Optional<TableInfo> describe(String name) {
    try {
      return folder.table(name).map(this::describe);
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.VALIDATION) {
        throw failure;
      }
      return Optional.of(TableInfo.failed(name, failure, null));
    }
  }

  private TableInfo describe(TableSource source) {
    OpenTable open = tables.of(source);
    IndexProgress progress = open.index().progress().orElse(null);
    try {
      IndexState state =
          progress == null
              ? open.index().fresh(System.nanoTime(), FolderFilter.ALL, _ -> {})
              : open.index().known();
      if (state.listed() == null) {
        throw new IsinglassException(
            ErrorCode.UNAVAILABLE, "The table " + source.name() + " is still being indexed");
      }
      return TableInfo.of(open, state, progress);
    } catch (IsinglassException failure) {
      return TableInfo.failed(source.name(), failure, progress);
    }
  }

  /// Lists a table's files now, whatever the freshness, and reads those that have changed. Calls of
  /// `read_…` list theirs when they are next made.
  ///
  /// @return false if there is no such table
  public boolean refresh(String name, Waiting waiting) {
    folder.forgetNames();
    Optional<TableIndex> index = folder.table(name).map(source -> tables.of(source).index());
    if (index.isPresent()) {
      tables.expireCalls();
      index.get().expire();
      var _ = index.get().fresh(System.nanoTime(), FolderFilter.ALL, waiting);
    }
    return index.isPresent();
  }

  /// A reader of tasks that any engine over the same data has planned, for one thread.
  ///
  /// @param columns those of the scan, in the table's types
  public TableReader reader(Schema columns, Memory memory) {
    return new MergedReader(columns, tables.descriptions(), MergedReader.Listener.NONE, memory);
  }

  /// Row groups that any engine over the same data has planned.
  public SharedTable table(TableShare share) {
    return new SharedTable(share, tables.descriptions());
  }

  /// Whether all of a table's files lie in this catalog's store, where other engines can read them.
  public boolean holds(Table table) {
    return table instanceof MergedTable merged
        && merged.version().origin().indexer().descriptions().equals(tables.descriptions());
  }

  /// Makes the next query list a table again, because another engine could not read a file of it.
  public void doubt(Table table) {
    if (table instanceof MergedTable merged) {
      merged.version().origin().index().expire();
    }
  }

  @Override
  public void close() {
    try (store) {
      tables.close();
    }
  }

  Formats formats() {
    return formats;
  }

  OpenTables tables() {
    return tables;
  }

  DataFolder folder() {
    return folder;
  }
}
