package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.ExecutorSettings;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.plugin.PluginId;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.QueryReport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// All that one query has on the cluster: its jobs, what it has published, and its counts.
///
/// The jobs' listeners run under this object's lock, and never once it is closed. So they may use
/// the query's memory.
final class ClusterRun implements AutoCloseable {
  /// Hears of one job.
  interface Listener {
    /// Called once for each task.
    ///
    /// @param task its place among those that the job was started with
    void finished(int task, TaskSummary summary, List<byte[]> blocks);

    /// No further task will finish.
    void failed(IsinglassException failure);
  }

  private final Cluster cluster;
  private final ClusterQuery query;
  private final Tallies tallies;
  private final Volumes volumes;
  private final Map<Long, Listener> jobs = new HashMap<>();
  private final Map<String, List<byte[]>> unsent = new HashMap<>();
  private final List<String> sent = new ArrayList<>();
  private final String prefix = UUID.randomUUID() + "/";
  private final AtomicInteger stages = new AtomicInteger();
  private final AtomicLong tasks = new AtomicLong();
  private final AtomicLong retried = new AtomicLong();
  private final Set<IsinglassException> executorLimits = ConcurrentHashMap.newKeySet();
  private QueryContext context;
  private @Nullable DriverLink link;
  private @Nullable Retreat retreat;
  private int names;
  private long expectedBytes;
  private boolean closed;

  /// Why the server should take over, and the failure that unwinds the attempt.
  private record Retreat(
      ClusterReport.Outcome outcome, String reason, IsinglassException failure) {}

  ClusterRun(Cluster cluster, ClusterQuery query) {
    this.cluster = cluster;
    this.query = query;
    this.context = query.context();
    this.volumes = new Volumes(query);
    this.tallies = new Tallies(context.decisions());
  }

  /// Starts the attempt in a scope of its own, so that one that fails leaves nothing to the next.
  QueryContext open() {
    context =
        new QueryContext(
            context.memory().child(),
            context.scheduler(),
            context.cancellation(),
            context.decisions(),
            context.spillFolder());
    return context;
  }

  QueryContext context() {
    return context;
  }

  ClusterQuery query() {
    return query;
  }

  Cluster cluster() {
    return cluster;
  }

  ClusterSettings settings() {
    return cluster.settings();
  }

  Volumes volumes() {
    return volumes;
  }

  Tallies tallies() {
    return tallies;
  }

  ClusterReport report(ClusterReport.Outcome outcome, String reason) {
    return new ClusterReport(outcome, reason, stages.get(), tasks.get(), retried.get());
  }

  /// Corrects how much the cluster is expected to read.
  void expect(long moreBytes) {
    expectedBytes += moreBytes;
  }

  /// At least 1. The first call, on the query's thread, waits for a driver, unless joins have by
  /// then pruned so much that the query should stay after all.
  int slots() {
    return Math.max(1, link().slots());
  }

  /// Counts a stage, and returns its number. It may be the first to wait, as [#slots] does.
  int newStage() {
    var _ = link();
    return stages.incrementAndGet();
  }

  /// Returns the name under which tasks find the blocks. They leave with the first job that names
  /// it.
  synchronized String publish(List<byte[]> blocks) {
    String name = prefix + names++;
    unsent.put(name, blocks);
    return name;
  }

  /// Starts a job of a stage's tasks from `from` to before `to`, and returns its number.
  long start(ClusterStage stage, int from, int to, Listener listener) {
    DriverLink driver = link();
    List<String> plugins = publishPlugins(driver);
    List<DriverMessage.Work> work =
        IntStream.range(from, to).mapToObj(task -> stage.work(task, plugins)).toList();
    List<String> named =
        Stream.of(List.of(ExecutorSettings.NAME), plugins, stage.names())
            .flatMap(List::stream)
            .toList();
    long job = driver.newNumber();
    synchronized (this) {
      if (retreat != null) {
        throw retreat.failure();
      }
      if (closed) {
        throw new IsinglassException(ErrorCode.CANCELLED, "The rows are no longer wanted");
      }
      for (String name : stage.names()) {
        List<byte[]> blocks = unsent.remove(name);
        if (blocks != null) {
          driver.send(new DriverMessage.Publish(name, blocks));
          sent.add(name);
        }
      }
      jobs.put(job, listener);

      driver.start(
          new DriverMessage.Run(
              job, query.id(), stage.number(), named, work, stage.outflow().buckets()),
          new Watch(job, stage, from, to, listener));
    }
    return job;
  }

  /// Stops a job, and lets its buckets go.
  synchronized void release(long job) {
    if (jobs.remove(job) != null) {
      link().release(job);
    }
  }

  /// Gives the cluster up for this query, and returns the failure to throw.
  IsinglassException giveUp(String reason) {
    return retreat(ClusterReport.Outcome.FALLBACK, reason);
  }

  /// The error of a task, to be thrown when the query gets to it; null if it has none.
  @Nullable IsinglassException failureOf(TaskSummary summary) {
    QueryReport.Failure reported = summary.failure();
    if (reported == null) {
      return null;
    }
    IsinglassException failure = new IsinglassException(reported.code(), reported.detail());
    if (failure.code() == ErrorCode.LIMIT) {
      executorLimits.add(failure);
    }
    return failure;
  }

  /// The report for a local run, unless `failure` is the query's own. An executor's limit may not
  /// be: the server has other memory and another disk.
  synchronized Optional<ClusterReport> retreatBehind(IsinglassException failure) {
    if (executorLimits.contains(failure)) {
      return Optional.of(
          report(
              ClusterReport.Outcome.FALLBACK, "an executor reached a limit: " + failure.detail()));
    }
    return Optional.ofNullable(retreat)
        .filter(it -> it.failure().equals(failure))
        .map(it -> report(it.outcome(), it.reason()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(jobs.keySet()).forEach(this::release);
    sent.forEach(name -> link().send(new DriverMessage.Forget(name)));
    unsent.clear();
    context.memory().close();
  }

  private synchronized IsinglassException retreat(ClusterReport.Outcome outcome, String reason) {
    if (retreat != null) {
      return retreat.failure();
    }
    IsinglassException failure =
        new IsinglassException(
            ErrorCode.UNAVAILABLE, "The cluster failed after the result had begun: " + reason);
    retreat = new Retreat(outcome, reason, failure);
    List.copyOf(jobs.values()).forEach(job -> job.failed(failure));
    return failure;
  }

  private DriverLink link() {
    if (link == null) {
      if (query.mode() == ClusterMode.AUTO && expectedBytes < settings().minBytes()) {
        throw retreat(ClusterReport.Outcome.LOCAL, Volumes.tooLittle(expectedBytes, settings()));
      }
      try {
        link = cluster.link(context.cancellation()::check);
      } catch (IsinglassException absent) {
        context.cancellation().check();
        throw giveUp(absent.detail());
      }
    }
    return link;
  }

  private List<String> publishPlugins(DriverLink driver) {
    List<PluginId> used = query.functions().used();
    used.forEach(plugin -> driver.publishOnce(plugin.sha256(), () -> jar(plugin)));
    return used.stream().map(PluginId::sha256).toList();
  }

  private byte[] jar(PluginId plugin) {
    try {
      return Files.readAllBytes(query.functions().jarOf(plugin).orElseThrow());
    } catch (IOException failure) {
      throw giveUp("the jar of the plugin " + plugin.name() + " cannot be read");
    }
  }

  /// Passes each task of a job on once, however often it has run.
  private final class Watch implements DriverLink.Listener {
    private final long job;
    private final ClusterStage stage;
    private final int first;
    private final Listener listener;
    private final BitSet seen = new BitSet();
    private final BitSet erred = new BitSet();
    private final long[] layouts;

    Watch(long job, ClusterStage stage, int from, int to, Listener listener) {
      this.job = job;
      this.stage = stage;
      this.first = from;
      this.listener = listener;
      this.layouts = new long[to - from];
    }

    @Override
    public void finished(DriverMessage.Finished message) {
      synchronized (ClusterRun.this) {
        if (retreat != null || !jobs.containsKey(job)) {
          return;
        }
        try {
          accept(message, PortableValues.read(message.summary(), TaskSummary.class));
        } catch (RuntimeException failure) {
          listener.failed(IsinglassException.from(failure));
        }
      }
    }

    private void accept(DriverMessage.Finished message, TaskSummary summary) {
      int task = message.task();
      if (!seen.get(task)) {
        seen.set(task);
        erred.set(task, summary.failure() != null);
        layouts[task] = summary.written().layout();
        tasks.incrementAndGet();
        retried.addAndGet(Math.min(1, message.attempt()));
        stage.count(first + task, summary);
        listener.finished(task, summary, message.blocks());
        return;
      }
      retried.incrementAndGet();
      // Some of the first run's buckets may have been read, and the others would be this run's.
      // A run that fails after its last row has the same layout, but has not written its buckets.
      if (layouts[task] != summary.written().layout()
          || erred.get(task) != (summary.failure() != null)) {
        var _ = giveUp("a task whose output was lost did not give the same rows again");
      }
    }

    @Override
    public void failed(String reason) {
      synchronized (ClusterRun.this) {
        if (jobs.containsKey(job)) {
          var _ = giveUp(reason);
        }
      }
    }
  }
}
