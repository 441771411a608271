package dev.isinglass.http.monitor;

import dev.isinglass.cluster.Cluster;
import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.offload.device.Devices;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.ScanReport;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.storage.file.Traffic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/// The `isinglass_*` metrics. Every label's values come from a closed set, and every series exists
/// from the start, so that a rate or an alert sees the first event too.
@Singleton
public class QueryMetrics {
  private static final List<QueryReport.State> OUTCOMES =
      List.of(
          QueryReport.State.FINISHED,
          QueryReport.State.FAILED,
          QueryReport.State.CANCELLED,
          QueryReport.State.PLANNED);
  private static final String REJECTED = "rejected";
  private static final String NO_DEVICE = "none";
  private static final Duration[] BUCKETS =
      LongStream.of(
              1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Timer queue;
  private final Timer plan;
  private final Timer execute;
  private final Timer total;
  private final Scanned files;
  private final Scanned rowGroups;
  private final Scanned rows;
  private final Scanned bytes;
  private final Counter resultRows;
  private final Counter spilled;
  private final Counter clusterTasks;
  private final Counter clusterRetries;

  QueryMetrics(MeterRegistry registry, Engine engine) {
    this.registry = registry;
    queue = phase("queue");
    plan = phase("plan");
    execute = phase("execute");
    total = phase("total");
    files = scanned("files");
    rowGroups = scanned("row_groups");
    rows = scanned("rows");
    bytes = scanned("bytes");
    resultRows = counter("result_rows", "Rows sent to clients");
    spilled = counter("spilled_bytes", "Bytes written to spill files");
    clusterTasks = counter("cluster_tasks", "Tasks that succeeded on the cluster");
    clusterRetries = counter("cluster_retries", "Tasks that the cluster ran again");
    gauge(
        "cluster_slots",
        "Tasks that the cluster can run at once",
        () -> engine.cluster().map(Cluster::slots).orElse(0));
    gauge("queries_running", "Queries that are planning or running", engine::runningQueries);
    gauge("queries_queued", "Queries that wait for their turn", engine::queuedQueries);
    gauge("queue_capacity", "Queries that may wait", engine.limits()::queued);
    gauge("memory_used_bytes", "Memory that queries hold", engine.memory()::used);
    gauge("memory_idle_bytes", "Freed memory that is kept for reuse", engine.memory()::idle);
    gauge("memory_limit_bytes", "Memory that queries may hold", engine.memory()::limit);
    gauge(
        "plugins_broken",
        "Stored plugins that did not load",
        () -> engine.plugins().plugins().stream().filter(plugin -> plugin.error() != null).count());
    Traffic bucket = engine.catalog().traffic().orElseGet(Traffic::new);
    count("bucket_requests", "Requests made of the bucket, retries included", bucket::requests);
    count("bucket_retries", "Requests made again after a fault", bucket::retries);
    count("bucket_bytes", "Bytes of files fetched from the bucket", bucket::bytes);
    startAtZero();
  }

  public void record(QueryReport report) {
    queries(label(report.state())).increment();
    if (report.error() != null) {
      errors(report.error().code()).increment();
    }
    if (report.state() == QueryReport.State.PLANNED) {
      return;
    }
    recordTime(report.millis());
    report.hooks().forEach(hook -> hooks(hook.hook(), hook.outcome()).increment());
    for (OffloadDecision decision : report.offload()) {
      String device = Objects.requireNonNullElse(decision.device(), NO_DEVICE);
      offload(decision.operator(), device, decision.outcome()).increment();
    }
    boolean whole = report.state() == QueryReport.State.FINISHED;
    for (ScanReport scan : report.scans()) {
      files.add(scan.files(), whole);
      rowGroups.add(scan.rowGroups(), whole);
      rows.add(scan.rows(), whole);
      bytes.add(new ScanReport.Count(scan.bytesTotal(), scan.bytesRead()), whole);
    }
    resultRows.increment((double) report.rows());
    spilled.increment((double) report.spilledBytes());
    placed(report.cluster().outcome()).increment();
    clusterTasks.increment((double) report.cluster().tasks());
    clusterRetries.increment((double) report.cluster().retried());
  }

  /// Counts a query that the engine would not take on, and which therefore has no report.
  public void recordRejection(ErrorCode code) {
    queries(REJECTED).increment();
    errors(code).increment();
  }

  private void recordTime(QueryReport.Millis millis) {
    record(queue, millis.queue());
    record(plan, millis.plan());
    record(execute, millis.execute());
    record(total, millis.queue() + millis.plan() + millis.execute());
  }

  private static void record(Timer timer, double millis) {
    timer.record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
  }

  private void startAtZero() {
    OUTCOMES.forEach(state -> queries(label(state)));
    queries(REJECTED);
    EnumSet.allOf(ClusterReport.Outcome.class).forEach(this::placed);
    EnumSet.complementOf(
            EnumSet.of(
                ErrorCode.UNAUTHORIZED,
                ErrorCode.FORBIDDEN,
                ErrorCode.NOT_FOUND,
                ErrorCode.BAD_PLUGIN,
                ErrorCode.UNSOUND_HOOK))
        .forEach(this::errors);
    for (Hooks.Kind hook : Hooks.Kind.values()) {
      for (HookDecision.Outcome outcome : HookDecision.Outcome.values()) {
        hooks(hook.label(), outcome);
      }
    }
    for (OffloadDecision.Operator operator : OffloadDecision.Operator.values()) {
      for (OffloadDecision.Outcome outcome : OffloadDecision.Outcome.values()) {
        offload(operator, Devices.CPU, outcome);
        offload(operator, Devices.METAL, outcome);
      }
      offload(operator, NO_DEVICE, OffloadDecision.Outcome.LEFT);
    }
  }

  private Counter queries(String outcome) {
    return counter("queries", "Queries by how they ended", "outcome", outcome);
  }

  private Counter placed(ClusterReport.Outcome outcome) {
    return counter("cluster_queries", "Queries by where they ran", "outcome", label(outcome));
  }

  private Counter errors(ErrorCode code) {
    return counter("query_errors", "Failed queries by error code", "code", code.name());
  }

  private Counter hooks(String hook, HookDecision.Outcome outcome) {
    return counter("hooks", "What hooks gave the planner", "hook", hook, "outcome", label(outcome));
  }

  private Counter offload(
      OffloadDecision.Operator operator, String device, OffloadDecision.Outcome outcome) {
    return counter(
        "offload_decisions",
        "Where operators ran",
        "operator",
        label(operator),
        "device",
        device,
        "outcome",
        label(outcome));
  }

  private Scanned scanned(String unit) {
    String help = "What scans read and what they skipped, in " + unit.replace('_', ' ');
    return new Scanned(
        counter("scan_" + unit, help, "result", "read"),
        counter("scan_" + unit, help, "result", "skipped"));
  }

  private Timer phase(String phase) {
    return Timer.builder("isinglass_query_duration")
        .description("Time that queries took, by phase")
        .tag("phase", phase)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder("isinglass_" + name).description(help).tags(labels).register(registry);
  }

  private void count(String name, String help, LongSupplier total) {
    // A meter holds its first argument weakly, and its function strongly.
    FunctionCounter.builder("isinglass_" + name, this, _ -> (double) total.getAsLong())
        .description(help)
        .register(registry);
  }

  private void gauge(String name, String help, Supplier<Number> value) {
    Gauge.builder("isinglass_" + name, value).description(help).register(registry);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  private record Scanned(Counter read, Counter skipped) {
    /// What a failed query did not get to was not skipped.
    void add(ScanReport.Count count, boolean whole) {
      read.increment((double) count.read());
      skipped.increment(whole ? (double) Math.max(0, count.total() - count.read()) : 0);
    }
  }
}
