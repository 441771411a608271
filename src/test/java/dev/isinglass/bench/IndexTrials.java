package dev.isinglass.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/// How the index of a table grows with its files, each of which has bounds of its own.
record IndexTrials(BufferAllocator allocator) {
  private static final int FEW = 1000;
  private static final int MANY = Math.max(20 * FEW, Integer.getInteger("bench.files", 1_000_000));
  private static final int TENTH = MANY / 10;
  private static final int ROWS = 4;
  private static final int AT_ONCE = 8;
  private static final Schema SCHEMA =
      Schema.of(
          new Field("lon", DataType.DOUBLE),
          new Field("lat", DataType.DOUBLE),
          new Field("id", DataType.BIGINT));

  void run() throws Exception {
    Path data = Datasets.made("index-" + MANY, IndexTrials::write);
    Path state = Files.createTempDirectory("isinglass-index");
    try {
      Race.heading("The index of %,d files, with --memory 512m".formatted(MANY), "first", "second");
      double first = withFreshness(data, state);
      try (Service service = start(data, state, "1h")) {
        Race.report("first query after a restart, the very first", time(service, MANY), first, 0.2);
      }
      try (Service service = start(data, state, "0s")) {
        Race.report("the same with freshness 0", time(service, MANY), first, Double.NaN);
        Race.report(
            "eight at once with freshness 0, one",
            atOnce(service),
            time(service, MANY),
            Double.NaN);
        System.out.printf("  live heap with freshness 0: %d MB%n", liveHeap(service));
      }
    } finally {
      Scratch.delete(state);
    }
  }

  /// Returns the milliseconds of the very first query of the largest table.
  private double withFreshness(Path data, Path state) throws Exception {
    try (Service service = start(data, state, "1h");
        HttpConnection connection = new HttpConnection(service.port(), allocator)) {
      time(service, FEW);
      long fewHeap = liveHeap(service);
      double tenth = time(service, TENTH);
      long tenthHeap = liveHeap(service);
      double first = time(service, MANY);
      Race.report("building the index, ten times that of a tenth", first, 10 * tenth, 1.25);

      Function<Integer, Race.Lane> lane =
          files -> new Race.Lane(connection.with(""), variant -> pruned(files, 500 + variant));
      Timing[] millis = Race.measure(false, lane.apply(MANY), lane.apply(FEW));
      Race.report("a query that keeps five files, the same on 1,000", millis[0], millis[1], 3);
      Race.report("eight at once, one", atOnce(service), millis[0].median(), Double.NaN);
      assertThat(service.get("/tables/files_" + MANY)).contains("%07d.parquet".formatted(MANY - 1));
      System.out.printf(
          "  live heap after %,d, %,d and %,d files: %d, %d and %d MB%n",
          FEW, TENTH, MANY, fewHeap, tenthHeap, liveHeap(service));
      return first;
    }
  }

  private static Service start(Path data, Path state, String freshness) throws Exception {
    return new Service(
        data,
        "--state",
        state.toString(),
        "--memory",
        "512m",
        "-Disinglass.freshness=" + freshness);
  }

  /// It keeps the five files from `first` on, through a plugin's hook.
  private static String pruned(int files, int first) {
    return "SELECT count(*), sum(id) FROM files_%d WHERE example_in_box(lon, lat, %d, 0, %d.9, %d)"
        .formatted(files, first, first + 4, ROWS);
  }

  private double time(Service service, int files) throws Exception {
    return time(service, files, files / 2);
  }

  /// The milliseconds of one query, whose answer is checked.
  private double time(Service service, int files, int first) throws Exception {
    long start = System.nanoTime();
    try (HttpConnection connection = new HttpConnection(service.port(), allocator);
        ArrowReader result = connection.with("").query(pruned(files, first))) {
      assertThat(result.loadNextBatch()).isTrue();
      assertThat(result.getVectorSchemaRoot().getFieldVectors())
          .extracting(column -> (Long) column.getObject(0))
          .containsExactly(5L * ROWS, 5L * ROWS * (first + 2));
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private double atOnce(Service service) throws Exception {
    List<Callable<Double>> queries =
        IntStream.range(0, AT_ONCE)
            .<Callable<Double>>mapToObj(n -> () -> time(service, MANY, MANY / AT_ONCE * n))
            .toList();
    long start = System.nanoTime();
    try (ExecutorService clients = Executors.newFixedThreadPool(AT_ONCE)) {
      for (Future<Double> answer : clients.invokeAll(queries)) {
        answer.get();
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }

  /// In megabytes, after a full collection.
  private static long liveHeap(Service service) throws Exception {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process = new ProcessBuilder(jcmd, "" + service.pid(), "GC.class_histogram").start();
    String total = process.inputReader().lines().toList().getLast();
    return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) >> 20;
  }

  /// The smaller tables are hard links to the first files of the largest.
  private static void write(Path folder) throws IOException {
    Path many = folder.resolve("files_" + MANY);
    IntStream.range(0, MANY)
        .parallel()
        .forEach(
            file ->
                ParquetFixtures.write(
                    many.resolve("%07d.parquet".formatted(file)),
                    SCHEMA,
                    ROWS,
                    IntStream.range(0, ROWS)
                        .mapToObj(row -> List.of(file + row / 8.0, (double) row, (long) file))
                        .toList()));
    for (int files : List.of(FEW, TENTH)) {
      Path table = Files.createDirectory(folder.resolve("files_" + files));
      for (int file = 0; file < files; file++) {
        String name = "%07d.parquet".formatted(file);
        Files.createLink(table.resolve(name), many.resolve(name));
      }
    }
  }
}
