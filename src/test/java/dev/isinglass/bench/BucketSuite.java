package dev.isinglass.bench;

import dev.isinglass.testing.FaultProxy;
import dev.isinglass.testing.Seaweed;
import dev.isinglass.testing.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;

/// Queries over SeaweedFS with 30 ms added to every request, beside DuckDB's `httpfs`.
record BucketSuite(Duck duck, BufferAllocator allocator) {
  private static final int FILES = 100;
  private static final FaultProxy.Fault DELAY = new FaultProxy.Fault.Delay(Duration.ofMillis(30));

  /// Few, because each of DuckDB's takes seconds.
  private static final int ROUNDS = Integer.getInteger("bench.rounds", 3);

  private static final Duration WARM_UP = Duration.ofMillis(Long.getLong("bench.warm-up", 8000));
  private static final String SUM =
      "SELECT CAST(sum(floor(lon) + floor(lat) + floor(temp)) AS BIGINT)"
          + " FROM read_parquet('s3://archive/bench/obs/*.parquet')";
  private static final String PRUNED = SUM + " WHERE lon BETWEEN 41.1 AND 45.9";

  void run() throws Exception {
    if (!Seaweed.isInstalled() || Race.IN_PROCESS) {
      throw new IllegalStateException("This suite needs weed on the PATH, and no --in-process");
    }
    long rows = Datasets.rows(50_000);
    Seaweed store = Seaweed.shared();
    String url = store.upload(strips(rows), "bench");
    try (FaultProxy proxy = new FaultProxy(store.port());
        Service service = serve(url, proxy);
        HttpConnection connection = new HttpConnection(service.port(), allocator);
        HttpConnection second = new HttpConnection(service.port(), allocator);
        PythonPeer reading = httpfs(proxy, false);
        PythonPeer caching = httpfs(proxy, true)) {
      proxy.inject(_ -> DELAY);
      Contender ours = connection.with("pageCache=false");
      Race.heading(
          "%d files of %,d rows, 30 ms a request".formatted(FILES, rows), "Isinglass", "DuckDB");
      Timing first = Timing.once(ours.time(PRUNED));
      Timing[] pruned = race(PRUNED, ours, reading, caching);
      Race.report("five files of the hundred", pruned[0], pruned[1], 0.1);
      Race.report("  DuckDB with its caches on", pruned[0], pruned[2], Double.NaN);
      Race.report("  our first query, which builds the index", first, pruned[1], Double.NaN);
      proxy.inject(_ -> DELAY);
      ours.run(PRUNED);
      if (!proxy.requests().stream()
          .allMatch(head -> !head.contains("/strip-") || head.matches("(?s).*/strip-04[1-5].*"))) {
        throw new AssertionError("A skipped file was requested");
      }
      Timing[] whole = race(SUM, ours, reading, caching);
      Race.report("a full scan", whole[0], whole[1], 1);
      Race.report("  DuckDB with its caches on, so from memory", whole[0], whole[2], Double.NaN);
      Race.heading("On our own", "first", "second");
      Race.report(
          "five files beside full scans, and alone",
          besideScans(ours, second.with("pageCache=false")),
          pruned[0],
          3);
    }
  }

  /// Each file is a degree of longitude wide.
  private Path strips(long rows) throws Exception {
    return Datasets.made(
        "strips-" + rows,
        folder -> {
          for (int strip = 0; strip < FILES; strip++) {
            duck.write(
                folder.resolve("obs/strip-%03d.parquet".formatted(strip)),
                "SELECT %d + %s AS lon, 90 * %s AS lat, 30 * %s AS temp FROM range(%d, %d) t(i)"
                    .formatted(
                        strip,
                        Datasets.uniform(1),
                        Datasets.uniform(2),
                        Datasets.uniform(3),
                        strip * rows,
                        (strip + 1) * rows));
          }
        });
  }

  private static Service serve(String url, FaultProxy proxy) throws Exception {
    return new Service(
        Map.of(
            "ISINGLASS_S3_ENDPOINT", "http://127.0.0.1:" + proxy.port(),
            "ISINGLASS_S3_ACCESS_KEY", Seaweed.ACCESS_KEY,
            "ISINGLASS_S3_SECRET_KEY", Seaweed.SECRET_KEY),
        url,
        "--memory",
        "512m");
  }

  private PythonPeer httpfs(FaultProxy proxy, boolean caches) throws Exception {
    return new PythonPeer(
        "httpfs.py",
        List.of("127.0.0.1:" + proxy.port(), Seaweed.ACCESS_KEY, Seaweed.SECRET_KEY, "" + caches),
        duck);
  }

  /// Compares the answers, and then times the sides in turns.
  private static Timing[] race(String sql, Contender... sides) throws Exception {
    Digest answer = new Digest(sides[0], sql);
    for (int side = 1; side < sides.length; side++) {
      answer.requireSame(new Digest(sides[side], sql), false, sql);
    }
    for (long warm = System.nanoTime() + WARM_UP.toNanos(); System.nanoTime() - warm < 0; ) {
      sides[0].run(sql);
    }
    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int run = 0; run < ROUNDS * sides.length; run++) {
      times.get(run % sides.length).add(sides[run % sides.length].time(sql));
    }
    return times.stream().map(Timing::of).toArray(Timing[]::new);
  }

  private static Timing besideScans(Contender shortOne, Contender longOne) throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Boolean> scans =
        new FutureTask<>(
            () -> {
              while (!done.get()) {
                longOne.run(SUM);
              }
              return true;
            });
    Thread.ofPlatform().daemon().start(scans);
    List<Double> times = new ArrayList<>();
    try {
      while (times.size() < 7 * ROUNDS) {
        times.add(shortOne.time(PRUNED));
      }
    } finally {
      done.set(true);
    }
    var _ = scans.get();
    return Timing.of(times);
  }
}
