package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.ExecutorSettings;
import dev.isinglass.cluster.fragment.Fragment;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.cluster.fragment.TaskOrder;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Scheduler;
import dev.isinglass.offload.Offloader;
import dev.isinglass.offload.device.Devices;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.physical.DynamicFilterWiring;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.PluginCopies;
import dev.isinglass.report.Decisions;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.SharedTable;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.LocalStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/// An executor's engine, for all its tasks and threads. Spark calls it across class loaders, so
/// only the JDK's types appear in its signatures.
public final class FragmentRunner implements AutoCloseable {
  private static final long METADATA_CACHE_BYTES =
      Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8);

  /// An operator spills what it can, but each task needs buffers and a hash table of its own.
  private static final long MEMORY_PER_TASK = 128L << 20;

  private final Path scratch;
  private final FileStore store;
  private final TableCatalog catalog;
  private final MemoryPool memory;
  private final PluginCopies plugins;
  private final Offloader offloader;
  private final Semaphore room;

  /// A task has one core, and one worker also keeps its rows in order. These have a thread each.
  private final Queue<Scheduler> idle = new ConcurrentLinkedQueue<>();

  /// Sets the engine up.
  ///
  /// @param folder of its own, for spill files, jars and what is learned of files
  /// @param published gives the blocks that were published under a name
  public FragmentRunner(Path folder, Function<String, List<byte[]>> published) {
    ExecutorSettings settings =
        PortableValues.read(
            published.apply(ExecutorSettings.NAME).getFirst(), ExecutorSettings.class);
    this.scratch = folder;
    this.store = settings.openStore();
    this.catalog =
        new TableCatalog(store, new CatalogSettings(List.of(), METADATA_CACHE_BYTES, folder));
    this.memory = new MemoryPool(settings.memory());
    this.room =
        new Semaphore(Math.clamp(settings.memory() / MEMORY_PER_TASK, 1, Integer.MAX_VALUE), true);
    this.plugins = new PluginCopies(folder.resolve("plugins"), settings.plugins());
    this.offloader = new Offloader(Devices.discover(), settings.offload(), folder);
  }

  /// Runs one task as its blocks are asked for, each with its bucket. The last is its summary. The
  /// iterator is also [AutoCloseable], and interrupting its thread stops it.
  ///
  /// An error of the query is in the summary. What this and the iterator throw is the cluster's
  /// concern: a missing mount or a lost bucket, which another attempt may not meet.
  ///
  /// @param reads the blocks of each of the task's reads, which are taken on the calling thread
  public Iterator<Map.Entry<Integer, byte[]>> run(
      byte[] order, Function<String, List<byte[]>> published, List<Iterator<byte[]>> reads) {
    if (store instanceof LocalStore local && !Files.isDirectory(local.dataFolder())) {
      throw new IllegalStateException(
          "An executor does not have the data folder at the server's path");
    }
    TaskOrder task = PortableValues.read(order, TaskOrder.class);
    SharedTable table = task.share() == null ? null : catalog.table(task.share());
    Functions functions = plugins.lease(task.plugins(), hash -> published.apply(hash).getFirst());
    QueryContext context = null;
    try {
      Fragment fragment =
          PortableValues.read(
              published.apply(task.fragment()).getFirst(),
              Fragment.class,
              new PortableValues.Lookup(functions, table));
      context = newContext(fragment.options());
      context.memory().onClose(functions::close);
      return new FragmentTask(
          fragment, place(fragment, context), task.number(), table, published, reads, context);
    } catch (RuntimeException | Error failure) {
      try (functions;
          Memory _ = context == null ? null : context.memory()) {
        throw failure;
      }
    }
  }

  /// The bytes that tasks hold now.
  public long memoryInUse() {
    return memory.used();
  }

  @Override
  public void close() {
    idle.forEach(Scheduler::close);
    catalog.close();
    plugins.close();
    memory.close();
  }

  /// Waits while the memory is spoken for, as it may be on an executor with many cores.
  private QueryContext newContext(Fragment.Options options) {
    try {
      room.acquire();
    } catch (InterruptedException interrupt) {
      throw new IllegalStateException("The task was stopped", interrupt);
    }
    Scheduler worker = Objects.requireNonNullElseGet(idle.poll(), () -> new Scheduler(1));
    Memory scope = memory.open(options.pageCache());
    scope.onClose(() -> idle.add(worker));
    scope.onClose(room::release);
    return new QueryContext(
        scope, worker, new Cancellation(), new Decisions(), scratch.resolve("spill"));
  }

  /// The planner's last steps, for this machine's devices and this task's rows.
  private PlanNode place(Fragment fragment, QueryContext context) {
    Fragment.Options options = fragment.options();
    OffloadRule rule = offloader.rule(options.offload(), options.device(), context.decisions());
    PlanNode placed =
        fragment.outflow().mayStop()
            ? rule.apply(new Limit(fragment.plan(), 0, Sort.ALL)).inputs().getFirst()
            : rule.apply(fragment.plan());
    return options.pruning() ? DynamicFilterWiring.wire(placed) : placed;
  }
}
