package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.index.FolderFilter;
import dev.isinglass.storage.index.IndexState;
import dev.isinglass.storage.index.Total;
import dev.isinglass.storage.prune.Pruner;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The tables of one query. Each is brought up to date once, and then stays as it is.
public final class CatalogSnapshot implements Tables {
  /// Listing fewer files than this, or for less time, is not worth a word.
  private static final long MANY_FILES = 1000;

  private static final long NOTICEABLE_NANOS = Duration.ofMillis(20).toNanos();

  private final TableCatalog catalog;
  private final boolean skipDamaged;
  private final boolean listsNow;
  private final Waiting waiting;
  private final long arrival = System.nanoTime();
  private final Map<String, Optional<TableSource>> byName = new HashMap<>();
  private final Map<TableSource, MergedTable> tables = new HashMap<>();
  private final Set<TableSource> unconfirmed = new LinkedHashSet<>();
  private final Map<String, Long> listingNanos = new LinkedHashMap<>();
  private @Nullable List<String> names;
  private boolean deferring;

  /// A scan in a plan.
  ///
  /// @param predicate over the columns; rows for which it is not true are not needed
  public record Use(Table table, List<Integer> columns, Expr predicate) {
    ScanFilter filter() {
      ScanFilter filter = new Pruner(columns, predicate).filter(PluginBounds.NONE, () -> {});
      return table instanceof SampledTable sampled ? sampled.stored(filter) : filter;
    }

    boolean reads(MergedTable stored) {
      return stored.equals(table instanceof SampledTable sampled ? sampled.table() : table);
    }
  }

  CatalogSnapshot(TableCatalog catalog, boolean skipDamaged, boolean listsNow, Waiting waiting) {
    this.listsNow = listsNow;
    this.catalog = catalog;
    this.skipDamaged = skipDamaged;
    this.waiting = waiting;
  }

  @Override
  public synchronized List<String> names() {
    if (names == null) {
      names = catalog.names();
    }
    return names;
  }

  @Override
  public synchronized Optional<Table> find(String name) {
    return byName.computeIfAbsent(name, this::lookUp).map(this::table);
  }

  @Override
  public synchronized Table read(String format, List<String> globs, Map<String, String> options) {
    StorageFormat named = catalog.formats().named(format);
    named.checkOptions(options);
    return table(TableSource.ofCall(named, globs, options));
  }

  /// Plans a query so that its filters can spare listing partition folders.
  ///
  /// Filters are known only once a query is planned, and that needs schemas. So it is planned with
  /// the partitioned tables as they last were. Then the folders that it needs are listed, and if
  /// anything has changed it is planned again.
  ///
  /// @param planner finds its tables here; it may be called twice
  /// @param uses every scan of a plan
  public <T> T plan(Supplier<T> planner, Function<T, List<Use>> uses) {
    T plan;
    try {
      defer(true);
      plan = planner.get();
    } catch (IsinglassException failure) {
      // The column that it lacks may be in a new file.
      if (failure.code() == ErrorCode.CANCELLED
          || failure.code() == ErrorCode.TIMEOUT
          || confirm(List::of)) {
        throw failure;
      }
      return planner.get();
    } finally {
      defer(false);
    }
    return confirm(() -> uses.apply(plan)) ? plan : planner.get();
  }

  /// Has the next query of each of these tables list its files, whatever the freshness.
  public synchronized void expire() {
    tables.values().forEach(table -> table.version().origin().index().expire());
  }

  /// A hint for the report, if listing took most of the time that the query has had so far.
  public synchronized Optional<Warning> slowListing() {
    long listing = listingNanos.values().stream().mapToLong(Long::longValue).sum();
    long all = System.nanoTime() - arrival;
    if (listing < NOTICEABLE_NANOS || listing < all / 2) {
      return Optional.empty();
    }
    return Optional.of(
        new Warning(
            Warning.Code.SLOW_LISTING,
            ("Listing the files of %s took %d of the query's %d ms. Raise isinglass.freshness to"
                    + " let queries share a listing, and use REFRESH TABLE after a change")
                .formatted(
                    String.join(", ", listingNanos.keySet()),
                    listing / 1_000_000,
                    all / 1_000_000)));
  }

  private synchronized void defer(boolean on) {
    deferring = on;
  }

  private Optional<TableSource> lookUp(String name) {
    Optional<TableSource> source = catalog.folder().table(name);
    if (source.isEmpty()) {
      catalog.folder().refuseOtherFile(name);
    }
    return source;
  }

  private Table table(TableSource source) {
    MergedTable table = tables.get(source);
    if (table == null) {
      OpenTable open = catalog.tables().of(source);
      if (listsNow) {
        open.index().expire();
      }
      table = deferring ? toConfirm(open) : null;
      if (table == null) {
        table = merge(open, list(open, FolderFilter.ALL));
      } else {
        unconfirmed.add(source);
      }
      tables.put(source, table);
    }
    return table;
  }

  /// The table as it last was, if it must be listed and a filter could spare some of that.
  private @Nullable MergedTable toConfirm(OpenTable open) {
    IndexState known = open.index().known();
    if (known.listed() == null
        || open.index().serves(known, arrival)
        || known.files().total(Total.SOUND_FILES) == 0
        || isQuickToList(open, known)) {
      return null;
    }
    MergedTable table = merge(open, known);
    return table.version().merge().canSkipFolders() ? table : null;
  }

  /// Only a whole listing sees a file that was written over in place.
  private static boolean isQuickToList(OpenTable open, IndexState known) {
    return open.indexer().store() instanceof LocalStore
        && known.files().total(Total.ENTRIES) < MANY_FILES;
  }

  /// Lists what the unconfirmed tables need. True if all are as they were.
  private synchronized boolean confirm(Supplier<List<Use>> uses) {
    deferring = false;
    List<Use> all = unconfirmed.isEmpty() ? List.of() : uses.get();
    boolean same = true;
    for (TableSource source : unconfirmed) {
      MergedTable table = Objects.requireNonNull(tables.get(source));
      OpenTable open = table.version().origin();
      List<ScanFilter> scans =
          all.stream().filter(use -> use.reads(table)).map(Use::filter).toList();
      IndexState state =
          list(
              open,
              scans.isEmpty() ? FolderFilter.ALL : new PartitionFilter(table.version(), scans));
      MergedTable now = state.files().total(Total.SOUND_FILES) == 0 ? null : merge(open, state);
      if (now != null && now.version().files().equals(table.version().files())) {
        table.confirm(now.listed());
        continue;
      }
      // Under another schema the filters may mean something else, and need other folders.
      if (now == null
          || !now.schema().equals(table.schema())
          || !now.version().merge().canSkipFolders()) {
        now = merge(open, list(open, FolderFilter.ALL));
      }
      tables.put(source, now);
      same = false;
    }
    unconfirmed.clear();
    return same;
  }

  private IndexState list(OpenTable open, FolderFilter folders) {
    boolean lists = !open.index().serves(open.index().known(), arrival);
    long start = System.nanoTime();
    IndexState state = open.index().fresh(arrival, folders, waiting);
    if (lists && state.files().total(Total.ENTRIES) >= MANY_FILES) {
      long spent = Math.min(System.nanoTime() - start, state.listingNanos());
      listingNanos.merge(open.indexer().name(), spent, Long::sum);
    }
    return state;
  }

  /// Merging a large table's schemas is a wait for its files, not planning.
  private MergedTable merge(OpenTable open, IndexState state) {
    long start = System.nanoTime();
    try {
      MergedTable table = open.table(state, skipDamaged);
      waiting.waited(System.nanoTime() - start);
      return table;
    } catch (IsinglassException failure) {
      catalog.folder().forgetNames();
      throw failure;
    }
  }
}
