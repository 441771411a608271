package dev.isinglass.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.index.IndexFolder;
import dev.isinglass.storage.index.PageCache;
import dev.isinglass.storage.index.TableIndex;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/// The indexes of the tables that were asked for lately, and the work that keeps them fresh.
final class OpenTables implements AutoCloseable {
  private static final int MOST_OPEN = 512;

  /// Of indexes on disk. Calls come and go, and must not push out the tables.
  private static final int MOST_TABLES_KEPT = 10_000;

  private static final int MOST_CALLS_KEPT = 256;

  /// Enough for the pages that a few scans are working on, however small the setting.
  private static final long SMALLEST_PAGE_CACHE = 16L << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final FileStore store;
  private final CatalogSettings settings;
  private final Formats formats;
  private final FileFinder finder;
  private final Duration freshness;
  private final FileDescriptions descriptions;
  private final PageCache pages;
  private final Cache<TableSource, OpenTable> tables =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_OPEN).build();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("isinglass-freshness").daemon().factory());
  private volatile boolean closed;

  OpenTables(FileStore store, CatalogSettings settings, Formats formats, FileFinder finder) {
    this.store = store;
    this.settings = settings;
    this.formats = formats;
    this.finder = finder;
    this.freshness = Objects.requireNonNullElse(settings.freshness(), store.freshness());
    long bytes = settings.metadataCacheBytes();
    this.descriptions = new FileDescriptions(store, formats, bytes - bytes / 4);
    this.pages = new PageCache(Math.max(bytes / 4, SMALLEST_PAGE_CACHE));
    if (freshness.isPositive()) {
      long period = Math.clamp(TimeUnit.MILLISECONDS.convert(freshness) / 8, 10, 10_000);
      var _ =
          timer.scheduleWithFixedDelay(
              () -> tables.asMap().values().forEach(table -> table.index().keepFresh()),
              period,
              period,
              TimeUnit.MILLISECONDS);
    }
  }

  Duration freshness() {
    return freshness;
  }

  FileDescriptions descriptions() {
    return descriptions;
  }

  OpenTable of(TableSource source) {
    return tables.get(source, this::open);
  }

  /// Makes every call of `read_…` list its files again.
  void expireCalls() {
    tables
        .asMap()
        .forEach(
            (source, table) -> {
              if (source.format() != null) {
                table.index().expire();
              }
            });
  }

  private OpenTable open(TableSource source) {
    boolean call = source.format() != null;
    Path state = settings.stateFolder();
    List<String> identity = new ArrayList<>(source.identity());
    identity.add(store.location());
    identity.addAll(settings.ignoredNames());
    IndexFolder folder =
        new IndexFolder(
            state == null ? null : state.resolve("index").resolve(call ? "calls" : "tables"),
            call ? MOST_CALLS_KEPT : MOST_TABLES_KEPT,
            identity);
    FileIndexer indexer = new FileIndexer(source, store, formats, finder, descriptions);
    TableIndex index = new TableIndex(indexer, folder, pages, freshness, () -> closed);
    if (call) {
      // A table may have been refreshed while this was not open.
      index.expire();
    }
    return new OpenTable(indexer, index, pages);
  }

  /// Stops the indexing under way. What it has done is kept for the next start.
  @Override
  public void close() {
    closed = true;
    timer.shutdownNow();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (OpenTable table : tables.asMap().values()) {
        table.index().awaitIdle(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
