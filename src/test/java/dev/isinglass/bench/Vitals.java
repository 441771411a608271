package dev.isinglass.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// What a server holds while no query runs, after a full garbage collection.
record Vitals(Map<Vitals.Measure, Long> values) {
  enum Measure {
    HEAP("heap MB", 16),
    /// Less the blocks that the pool keeps for reuse, which its own limit bounds.
    RESIDENT("resident MB", 128),
    /// Shows the class loaders of replaced plugins, and generated code, if they are kept.
    CLASSES("classes", 300),
    THREADS("threads", 16),
    OPEN_FILES("open files", 8),
    STATE_FILES("state files", 4);

    private final String label;

    /// The growth that pools, caches and the compiler account for.
    private final int allowance;

    Measure(String label, int allowance) {
      this.label = label;
      this.allowance = allowance;
    }
  }

  /// The first rounds fill pools and caches, so they set the level that the last is held to.
  private static final int SETTLING_ROUNDS = 2;

  private static final Duration TIME_TO_REST = Duration.ofSeconds(15);
  private static final List<String> ZERO_AT_REST =
      List.of(
          "isinglass_queries_running",
          "isinglass_queries_queued",
          "isinglass_memory_used_bytes",
          // These have no status to show for it if they came late, or after the client had left.
          "isinglass_query_errors_total{code=\"INTERNAL\"");

  /// @throws AssertionError if the server does not come to rest
  static Vitals atRest(Service service) throws IOException, InterruptedException {
    Instant end = Instant.now().plus(TIME_TO_REST);
    for (String name : ZERO_AT_REST) {
      while (metric(service.get("/metrics"), name) != 0) {
        assertThat(Instant.now()).withFailMessage("%s is not zero", name).isBefore(end);
        Thread.sleep(100);
      }
    }
    String pid = Long.toString(service.pid());
    output(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), pid, "GC.run");
    String metrics = service.get("/metrics");
    Map<Measure, Long> values = new EnumMap<>(Measure.class);
    values.put(Measure.HEAP, metric(metrics, "jvm_gc_live_data_size_bytes") >> 20);
    long resident = 1024 * Long.parseLong(output("ps", "-o", "rss=", "-p", pid));
    values.put(Measure.RESIDENT, (resident - metric(metrics, "isinglass_memory_idle_bytes")) >> 20);
    values.put(Measure.CLASSES, metric(metrics, "jvm_classes_loaded_classes"));
    values.put(Measure.THREADS, metric(metrics, "jvm_threads_live_threads"));
    values.put(Measure.OPEN_FILES, metric(metrics, "process_files_open_files"));
    try (Stream<Path> files = Files.walk(service.state())) {
      values.put(Measure.STATE_FILES, files.count());
    }
    return new Vitals(values);
  }

  /// A sentence for each measure that has grown by more than its allowance.
  static List<String> growth(List<Vitals> history) {
    List<String> grown = new ArrayList<>();
    for (Measure measure : Measure.values()) {
      List<Long> series = history.stream().map(vitals -> vitals.values.get(measure)).toList();
      long settled = Collections.max(series.subList(0, SETTLING_ROUNDS));
      if (series.getLast() > settled + measure.allowance) {
        grown.add(
            "%s grew by more than %d: %s".formatted(measure.label, measure.allowance, series));
      }
    }
    return grown;
  }

  static String heading() {
    return "round" + columns(Stream.of(Measure.values()).map(measure -> measure.label));
  }

  String row(int round) {
    return "%5d".formatted(round) + columns(values.values().stream());
  }

  private static String columns(Stream<?> cells) {
    return cells.map("%13s"::formatted).collect(joining());
  }

  /// The sum of the series whose lines begin so. Without any, it fails.
  private static long metric(String metrics, String prefix) {
    return (long)
        metrics
            .lines()
            .filter(line -> line.startsWith(prefix))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
            .reduce(Double::sum)
            .orElseThrow(() -> new AssertionError("There is no metric " + prefix));
  }

  private static String output(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as("%s: %s", command[0], output).isZero();
    return output.strip();
  }
}
