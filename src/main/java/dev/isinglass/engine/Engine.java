package dev.isinglass.engine;

import dev.isinglass.cluster.Cluster;
import dev.isinglass.cluster.fragment.ExecutorSettings;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Scheduler;
import dev.isinglass.exec.spill.SpillFile;
import dev.isinglass.expr.catalog.ReservedNames;
import dev.isinglass.offload.DeviceReport;
import dev.isinglass.offload.Offloader;
import dev.isinglass.offload.device.Devices;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.Planner;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.QueryReport;
import dev.isinglass.sql.query.Analyzer;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.view.Views;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The query engine over one data folder, with no web framework in it.
///
/// ```java
/// try (Engine engine = Engine.builder(dataFolder, stateFolder).build()) {
///   engine.query("SELECT count(*) FROM obs").rows();
/// }
/// ```
public final class Engine implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());

  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(5);

  private final QueryLimits limits;
  private final Planner planner;
  private final Path spillFolder;
  private final TableCatalog catalog;
  private final PluginRegistry plugins;
  private final Views views;
  private final Offloader offloader;
  private final BiFunction<QueryOptions, Decisions, OffloadRule> offloadRules;
  private final @Nullable Cluster cluster;
  private final MemoryPool memory;
  private final Scheduler scheduler;
  private final Admission admission;
  private final QueryHistory history;
  private final ScheduledThreadPoolExecutor timers;
  private final List<Consumer<QueryReport>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicBoolean recentlyBusy = new AtomicBoolean();

  Engine(EngineBuilder settings) {
    limits = settings.limits;
    planner = new Planner(settings.phases);
    spillFolder = settings.stateFolder.resolve("spill");
    SpillFile.removeLeftovers(spillFolder);
    catalog =
        new TableCatalog(settings.store, settings.catalog.withStateFolder(settings.stateFolder));
    offloader =
        new Offloader(
            settings.devices == null ? Devices.discover() : settings.devices,
            settings.offload,
            settings.stateFolder);
    offloadRules =
        settings.offloadRules != null
            ? settings.offloadRules
            : (options, decisions) ->
                offloader.rule(options.offload(), options.device(), decisions);
    cluster =
        settings.transport == null
            ? null
            : new Cluster(
                settings.transport,
                settings.cluster,
                ExecutorSettings.of(
                    settings.store, settings.plugins, settings.offload, settings.cluster.memory()),
                catalog);
    memory = new MemoryPool(settings.memoryLimit);
    scheduler = new Scheduler(settings.threads);
    admission = new Admission(limits);
    history = new QueryHistory(limits.history());
    plugins =
        new PluginRegistry(
            settings.stateFolder.resolve("plugins"),
            ReservedNames::contains,
            Analyzer::checkBody,
            settings.plugins);
    timers =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("isinglass-timer").daemon().factory());
    timers.setRemoveOnCancelPolicy(true);
    views =
        new Views(
            settings.stateFolder.resolve("views"),
            catalog,
            plugins,
            (sql, tables, functions) -> QueryPlanning.outline(this, sql, tables, functions));
    var _ = repeat(this::trimIfIdle, settings.keepMemory);
  }

  /// Starts the settings of an engine.
  ///
  /// @param dataFolder only ever read
  /// @param stateFolder holds plugins, views, statistics, calibration and spill files
  public static EngineBuilder builder(Path dataFolder, Path stateFolder) {
    return builder(new LocalStore(dataFolder, stateFolder), stateFolder);
  }

  /// The same for any store, such as a bucket. The engine closes it.
  public static EngineBuilder builder(FileStore store, Path stateFolder) {
    return new EngineBuilder(store, stateFolder);
  }

  /// Takes a query on, without waiting. Its time-out runs from now.
  ///
  /// @throws IsinglassException `CONFLICT` for an id in use, `BUSY` or `UNAVAILABLE`
  public Query submit(QueryRequest request) {
    Query query = new Query(this, request);
    if (request.recorded()) {
      history.add(query, () -> admission.enter(query));
    } else {
      admission.enter(query);
    }
    long timeout =
        Objects.requireNonNullElse(request.options().timeout(), limits.timeout()).toMillis();
    Runnable expire =
        () ->
            query.stop(
                new IsinglassException(
                    ErrorCode.TIMEOUT,
                    "The query took longer than its limit of " + timeout + " ms"));
    query.setTimer(timers.schedule(expire, timeout, TimeUnit.MILLISECONDS));
    return query;
  }

  /// Runs a query and holds its whole result.
  public QueryResult query(String sql) {
    return query(QueryRequest.of(sql, QueryOptions.DEFAULT));
  }

  public QueryResult query(QueryRequest request) {
    return QueryResult.of(submit(request));
  }

  /// Calls `listener` with the final report of each recorded query, on that query's thread.
  public void onQueryEnd(Consumer<QueryReport> listener) {
    listeners.add(listener);
  }

  public QueryHistory history() {
    return history;
  }

  public TableCatalog catalog() {
    return catalog;
  }

  /// The views and comments, and everything that a query can name.
  public Views views() {
    return views;
  }

  public PluginRegistry plugins() {
    return plugins;
  }

  /// Each device, whether it can be used, and the measured table in use for it.
  public List<DeviceReport> devices() {
    return offloader.describe();
  }

  public Optional<Cluster> cluster() {
    return Optional.ofNullable(cluster);
  }

  public MemoryPool memory() {
    return memory;
  }

  public QueryLimits limits() {
    return limits;
  }

  public Planner planner() {
    return planner;
  }

  public int runningQueries() {
    return admission.running();
  }

  public int queuedQueries() {
    return admission.waiting();
  }

  /// Refuses new queries, gives those under way `patience` to end, and then cancels them.
  public void drain(Duration patience) {
    try {
      admission
          .close(patience)
          .forEach(
              query ->
                  query.stop(
                      new IsinglassException(
                          ErrorCode.UNAVAILABLE, "The server is shutting down")));
      admission.close(CANCEL_PATIENCE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    drain(Duration.ZERO);
    timers.shutdownNow();
    cluster().ifPresent(Cluster::close);
    scheduler.close();
    views.close();
    catalog.close();
    plugins.close();
    memory.close();
  }

  Admission admission() {
    return admission;
  }

  /// Runs a short task again and again, until it is cancelled.
  Future<?> repeat(Runnable task, Duration pause) {
    return timers.scheduleWithFixedDelay(
        task, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Path spillFolder() {
    return spillFolder;
  }

  OffloadRule offloadRule(QueryOptions options, Decisions decisions) {
    return offloadRules.apply(options, decisions);
  }

  void ended(Query query, boolean recorded) {
    recentlyBusy.set(true);
    admission.leave(query);
    if (!recorded) {
      return;
    }
    history.end(query);
    for (Consumer<QueryReport> listener : listeners) {
      try {
        listener.accept(query.report());
      } catch (RuntimeException failure) {
        LOG.log(System.Logger.Level.WARNING, "A query listener failed", failure);
      }
    }
  }

  private void trimIfIdle() {
    if (!recentlyBusy.getAndSet(false) && admission.running() == 0) {
      memory.trim();
    }
  }
}
