package dev.isinglass.soak;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.Service;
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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What a server holds while no query runs, after a full garbage collection.
///
/// Resident memory alone cannot show a leak. It rises for many minutes as the collector touches
/// more of the heap and the JIT compiles, so it is taken apart into the measures here.
record Vitals(Map<Vitals.Measure, Long> values) {
  /// The whole heap is resident from the start, and so can be subtracted.
  static final String JAVA_OPTIONS =
      "-XX:NativeMemoryTracking=summary -Xms512m -Xmx512m -XX:+AlwaysPreTouch";

  enum Measure {
    HEAP("heap MB", 16),
    /// Compiled code, the compilers' own memory and class metadata. The first two are bounded by
    /// the JVM, and the last goes with the classes.
    CODE("code MB", Integer.MAX_VALUE),
    /// All else that is resident: stacks, direct buffers, and whatever C and C++ have allocated.
    NATIVE("native MB", 48),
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

    /// Warm-up levels off. A leak passes the allowance, or adds an eighth of it in every round
    /// without slowing to half its pace.
    boolean leaksIn(List<Long> series) {
      long settled = Collections.max(series.subList(0, SETTLING_ROUNDS));
      List<Long> steps =
          IntStream.range(SETTLING_ROUNDS, series.size())
              .mapToObj(round -> series.get(round) - series.get(round - 1))
              .toList();
      return series.getLast() > settled + allowance
          || (Collections.min(steps) > allowance / 8 && 2 * steps.getLast() >= steps.getFirst());
    }
  }

  /// The first rounds fill pools and caches, so they set the level that the last is held to.
  private static final int SETTLING_ROUNDS = 2;

  private static final Pattern CATEGORY =
      Pattern.compile("- +(\\w[\\w ]*) \\(reserved=\\d+KB, committed=(\\d+)KB");
  private static final Duration TIME_TO_REST = Duration.ofSeconds(15);
  private static final List<String> ZERO_AT_REST =
      List.of(
          "isinglass_queries_running",
          "isinglass_queries_queued",
          "isinglass_memory_used_bytes",
          "isinglass_memory_idle_bytes",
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
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    output(jcmd, pid, "GC.run");
    output(jcmd, pid, "System.trim_native_heap");
    String tracked = output(jcmd, pid, "VM.native_memory", "summary");
    long resident = 1024 * Long.parseLong(output("ps", "-o", "rss=", "-p", pid));
    long code =
        committed(tracked, List.of("Code", "Compiler", "Arena Chunk", "Metaspace", "Class"));
    String metrics = service.get("/metrics");
    Map<Measure, Long> values = new EnumMap<>(Measure.class);
    values.put(Measure.HEAP, metric(metrics, "jvm_gc_live_data_size_bytes") >> 20);
    values.put(Measure.CODE, code >> 20);
    values.put(Measure.NATIVE, (resident - code - committed(tracked, List.of("Java Heap"))) >> 20);
    values.put(Measure.CLASSES, metric(metrics, "jvm_classes_loaded_classes"));
    values.put(Measure.THREADS, metric(metrics, "jvm_threads_live_threads"));
    values.put(Measure.OPEN_FILES, metric(metrics, "process_files_open_files"));
    try (Stream<Path> files = Files.walk(service.state())) {
      values.put(Measure.STATE_FILES, files.count());
    }
    return new Vitals(values);
  }

  /// A sentence for each measure that leaks.
  static List<String> growth(List<Vitals> history) {
    List<String> grown = new ArrayList<>();
    for (Measure measure : Measure.values()) {
      List<Long> series = history.stream().map(vitals -> vitals.values.get(measure)).toList();
      if (measure.leaksIn(series)) {
        grown.add("%s does not level off: %s".formatted(measure.label, series));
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

  /// The bytes of these categories of native memory tracking, which leaves out the empty ones.
  static long committed(String summary, List<String> categories) {
    return CATEGORY
        .matcher(summary)
        .results()
        .filter(category -> categories.contains(category.group(1)))
        .mapToLong(category -> 1024 * Long.parseLong(category.group(2)))
        .reduce(Long::sum)
        .orElseThrow(() -> new AssertionError("There is none of " + categories + " in " + summary));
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
