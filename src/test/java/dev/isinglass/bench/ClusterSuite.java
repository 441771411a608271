package dev.isinglass.bench;

import dev.isinglass.cluster.ClusterSettings;
import dev.isinglass.testing.Service;
import dev.isinglass.testing.StandaloneSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.FileUtils;

/// Queries on a real Spark cluster on this machine, beside Spark SQL on the same cluster and beside
/// the server alone. Each application has one executor with all the cores.
record ClusterSuite(Datasets data, Duck duck, BufferAllocator allocator) {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  /// Few, because each of Spark SQL's takes seconds.
  private static final int ROUNDS = Integer.getInteger("bench.rounds", 5);

  private static final List<Long> TASKS = List.of(Datasets.rows(1000), Datasets.rows(10_000));
  private static final String GROUPS =
      "SELECT CAST(sum(band * n) AS BIGINT) FROM (SELECT CAST(floor(geo_distance_km(lon, lat, 5e0, 53e0) / 100) AS BIGINT) AS band,"
          + " count(*) AS n FROM obs GROUP BY 1) t";
  private static final String NEAR =
      "SELECT count(*) FROM obs WHERE geo_distance_km(lon, lat, 5e0, 53e0) < 300";
  private static final String SCAN = "SELECT sum(lon), sum(lat), sum(temp) FROM repeated";

  void run() throws Exception {
    Path folder = data.forCluster(TASKS);
    try (StandaloneSpark spark =
        new StandaloneSpark(1, 2 * CORES, "spark.cores.max " + CORES, "spark.executor.memory 2g")) {
      double taskMillis;
      try (Service service = serve(spark, folder);
          HttpConnection connection = new HttpConnection(service.port(), allocator)) {
        taskMillis = againstLocal(spark, service, connection, folder);
        if (Race.wanted("beside Spark SQL")) {
          againstSparkSql(spark, connection, folder);
        }
        requireNoFallback(service);
      }
      try (Service service =
              serve(spark, folder, "-Disinglass.spark.task-bytes=1", "-Disinglass.warm-up=0s");
          HttpConnection connection = new HttpConnection(service.port(), allocator)) {
        costOfTasks(service, side(connection, "all"), taskMillis);
        requireNoFallback(service);
      }
    }
  }

  /// Returns the processor time of a task of the usual size.
  private static double againstLocal(
      StandaloneSpark spark, Service service, HttpConnection connection, Path folder)
      throws Exception {
    Contender sent = side(connection, "all");
    Contender local = side(connection, "off");
    new Digest(sent, SCAN).requireSame(new Digest(local, SCAN), false, SCAN);
    List<ProcessHandle> server = List.of(ProcessHandle.of(service.pid()).orElseThrow());
    List<ProcessHandle> all =
        Stream.of(server, server.getFirst().children().toList(), spark.executors())
            .flatMap(List::stream)
            .toList();
    List<Double> there = new ArrayList<>();
    List<Double> here = new ArrayList<>();
    for (int round = -ROUNDS; round < ROUNDS; round++) {
      double onCluster = processorMillis(all, sent, SCAN)[0];
      double alone = processorMillis(server, local, SCAN)[0];
      if (round >= 0) {
        there.add(onCluster);
        here.add(alone);
      }
    }
    Race.heading("Processor time of server, driver and executor", "on Spark", "alone");
    Race.report(
        String.format(Locale.ROOT, "a scan of %,d rows", 2000 * Datasets.rows(100_000)),
        Timing.of(there),
        Timing.of(here),
        1.3);
    return Timing.of(here).median()
        * ClusterSettings.DEFAULT.taskBytes()
        / FileUtils.sizeOfDirectory(folder.resolve("repeated").toFile());
  }

  private void againstSparkSql(StandaloneSpark spark, HttpConnection connection, Path folder)
      throws Exception {
    try (SparkSql peer = new SparkSql(spark, folder.resolve("obs"), duck)) {
      Race.heading(
          String.format(Locale.ROOT, "200 files, %,d rows", 200 * Datasets.rows(100_000)),
          "Isinglass",
          "Spark SQL");
      Timing[] groups = race(GROUPS, side(connection, "all"), peer);
      Race.report("GROUP BY a function, on the cluster", groups[0], groups[1], 0.6);
      Timing[] near = race(NEAR, side(connection, "auto"), peer, side(connection, "all"));
      Race.report("a filter that prunes, which stays on the server", near[0], near[1], 0.1);
      Race.report("  forced onto the cluster", near[2], near[1], Double.NaN);
    }
  }

  /// With one core of its own, a process keeps up with as many cores as a task's time is times its
  /// cost for a task.
  private static void costOfTasks(Service service, Contender sent, double taskMillis)
      throws Exception {
    ProcessHandle server = ProcessHandle.of(service.pid()).orElseThrow();
    for (long count : TASKS) {
      sent.run("EXPLAIN SELECT sum(i) FROM crumbs_" + count);
    }
    for (int round = 0; round < Math.min(ROUNDS, 3); round++) {
      sent.run("SELECT sum(i) FROM crumbs_" + TASKS.getFirst());
    }
    List<ProcessHandle> both = List.of(server, server.children().findFirst().orElseThrow());
    Race.heading("Processor time for each task", "to hand out", "to scan 128 MB");
    for (long count : TASKS) {
      double[] millis = processorMillis(both, sent, "SELECT sum(i) FROM crumbs_" + count);
      for (int process = 1; process <= 2; process++) {
        double each = millis[process] / count;
        Race.report(
            String.format(
                Locale.ROOT,
                "%s, %,d tasks; the limit, by estimate: %,.0f cores",
                process == 1 ? "server" : "driver",
                count,
                taskMillis / each),
            each,
            taskMillis,
            Double.NaN);
      }
    }
  }

  /// What one query costs the processes together, and then each.
  private static double[] processorMillis(List<ProcessHandle> processes, Contender side, String sql)
      throws Exception {
    long[] before = spent(processes);
    side.run(sql);
    long[] after = spent(processes);
    double[] millis = new double[processes.size() + 1];
    for (int at = 0; at < processes.size(); at++) {
      millis[at + 1] = (after[at] - before[at]) / 1e6;
      millis[0] += millis[at + 1];
    }
    return millis;
  }

  /// Spark SQL keeps no pages between queries, so neither do we.
  private static Contender side(HttpConnection connection, String cluster) {
    return connection.with("pageCache=false&cluster=" + cluster);
  }

  private static long[] spent(List<ProcessHandle> processes) throws IOException {
    long[] nanos = new long[processes.size()];
    for (int at = 0; at < nanos.length; at++) {
      nanos[at] = ProcessorTime.nanos(processes.get(at));
    }
    return nanos;
  }

  /// Compares the answers, and then times the sides in turns, after two rounds that do not count.
  private static Timing[] race(String sql, Contender... sides) throws Exception {
    Digest answer = new Digest(sides[0], sql);
    for (int side = 1; side < sides.length; side++) {
      answer.requireSame(new Digest(sides[side], sql), false, sql);
    }
    List<List<Double>> times =
        Stream.<List<Double>>generate(ArrayList::new).limit(sides.length).toList();
    for (int run = 0; run < (ROUNDS + 2) * sides.length; run++) {
      times.get(run % sides.length).add(sides[run % sides.length].time(sql));
    }
    return times.stream().map(all -> Timing.of(all.subList(2, all.size()))).toArray(Timing[]::new);
  }

  private static Service serve(StandaloneSpark spark, Path folder, String... more)
      throws Exception {
    String[] options =
        Stream.concat(
                Stream.of(
                    "--spark",
                    spark.url(),
                    "-Disinglass.spark.patience=5m",
                    "-Disinglass.freshness=1h"),
                Stream.of(more))
            .toArray(String[]::new);
    return new Service(spark.environment(), folder, options);
  }

  private static void requireNoFallback(Service service) throws IOException {
    if (service
        .get("/metrics")
        .lines()
        .noneMatch(line -> line.matches("isinglass_cluster_queries_total.*fallback.* 0.0"))) {
      throw new AssertionError(
          "A query fell back to the server:\n" + Files.readString(service.log()));
    }
  }
}
