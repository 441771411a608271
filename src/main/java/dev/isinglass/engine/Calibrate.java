package dev.isinglass.engine;

import dev.isinglass.offload.DeviceReport;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.CalibrationStore;
import dev.isinglass.offload.calibration.Measurement;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.Devices;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// `./isinglass calibrate`: times the engine against each device, shape by shape, and stores the
/// tables that the offload rule reads. Each time is that of a whole query with one operator over
/// Parquet files, so it includes what a device operator loses by collecting its input.
public final class Calibrate {
  private static final List<Integer> ROWS = List.of(250_000, 1_500_000, 6_000_000);
  private static final int LEAST_RUNS = 3;

  /// A device that takes this many times longer has lost; the time goes to the other shapes.
  private static final double DECIDED = 1.5;

  private static final int MOST_RUNS = 12;
  private static final Duration TIME_PER_SHAPE = Duration.ofSeconds(3);

  /// A query, and the shape that it stands for; an aggregate's groups are counted when it runs.
  private record Trial(Shape shape, String sql) {}

  private final Engine engine;
  private final PrintStream progress;

  private Calibrate(Engine engine, PrintStream progress) {
    this.engine = engine;
    this.progress = progress;
  }

  public static void main(String[] args) throws IOException {
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    if (args.length != 2 || !args[0].equals("--state")) {
      System.err.println("Usage: calibrate --state DIR");
      System.exit(2);
    }
    if (run(Path.of(args[1]), Devices.discover(), ROWS, TIME_PER_SHAPE, System.out).isEmpty()) {
      System.err.println("There is no device to calibrate.");
      System.exit(1);
    }
    System.out.println("A running server reads the new table when it next starts.");
  }

  /// Measures and stores a table for each device that is available.
  static List<Calibration> run(
      Path stateFolder,
      List<Device> devices,
      List<Integer> sizes,
      Duration timePerShape,
      PrintStream progress)
      throws IOException {
    Path scratch = Files.createTempDirectory("isinglass-calibration");
    try {
      progress.println("Writing test data to " + scratch);
      new CalibrationData(scratch.resolve("data")).write(Collections.max(sizes));
      try (Engine engine =
          Engine.builder(scratch.resolve("data"), scratch.resolve("state"))
              .devices(devices)
              .build()) {
        List<Calibration> tables = new ArrayList<>();
        for (DeviceReport device : engine.devices()) {
          if (device.hardware() == null) {
            progress.println(device.name() + " is unavailable: " + device.reason());
            continue;
          }
          List<Measurement> measurements =
              new Calibrate(engine, progress).measureAll(device.name(), sizes, timePerShape);
          tables.add(
              new Calibration(
                  Calibration.VERSION,
                  device.name(),
                  device.hardware(),
                  LocalDate.now(ZoneOffset.UTC).toString(),
                  measurements));
          progress.println("Stored " + new CalibrationStore(stateFolder).save(tables.getLast()));
        }
        return tables;
      }
    } finally {
      try (Stream<Path> paths = Files.walk(scratch)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private List<Measurement> measureAll(String device, List<Integer> sizes, Duration timePerShape) {
    // Largest first, so that the JIT compiler is done before the shortest times are taken.
    List<Trial> trials = sizes.reversed().stream().flatMap(Calibrate::trials).toList();
    List<Measurement> measurements = new ArrayList<>();
    for (int index = 0; index < trials.size(); index++) {
      Optional<Measurement> result = measure(trials.get(index), device, timePerShape);
      result.ifPresent(measurements::add);
      progress.printf(
          "%s %2d/%d %s: %s%n",
          device,
          index + 1,
          trials.size(),
          trials.get(index).shape().operator(),
          result.map(Measurement::describe).orElse("the device did not run it"));
    }
    return measurements;
  }

  private static Stream<Trial> trials(int rows) {
    String facts = CalibrationData.facts(rows);
    int many = CalibrationData.DISTINCT_KEYS.getLast();
    List<Trial> trials = new ArrayList<>();
    for (Shape.Keys kind : List.of(Shape.Keys.INTEGER, Shape.Keys.FLOAT, Shape.Keys.STRING)) {
      String key = CalibrationData.column(kind, many);
      String sort = "SELECT %s, v FROM %s ORDER BY 1".formatted(key, facts);
      trials.add(new Trial(new Shape(OffloadDecision.Operator.SORT, kind, rows, 1), sort));
      trials.add(
          new Trial(new Shape(OffloadDecision.Operator.TOP_K, kind, rows, 1), sort + " LIMIT 100"));
      if (kind != Shape.Keys.STRING) {
        String filter =
            "SELECT %s, v FROM %s WHERE %s < %d"
                .formatted(key, facts, key, kind == Shape.Keys.FLOAT ? 0 : many / 2);
        trials.add(new Trial(new Shape(OffloadDecision.Operator.FILTER, kind, rows, 1), filter));
      }
      for (int distinct : CalibrationData.DISTINCT_KEYS) {
        String column = CalibrationData.column(kind, distinct);
        String summed = kind == Shape.Keys.INTEGER ? CalibrationData.column(kind, 100) : "v";
        String group =
            "SELECT %s, count(*), sum(%s) FROM %s GROUP BY 1".formatted(column, summed, facts);
        trials.add(
            new Trial(new Shape(OffloadDecision.Operator.AGGREGATE, kind, rows, distinct), group));
        if (kind != Shape.Keys.FLOAT && distinct < rows) {
          String join =
              "SELECT f.v, k.v FROM %s f JOIN keys_%d k USING (%s)"
                  .formatted(facts, distinct, column);
          trials.add(
              new Trial(new Shape(OffloadDecision.Operator.JOIN, kind, rows, distinct), join));
        }
      }
    }
    trials.add(
        new Trial(
            new Shape(OffloadDecision.Operator.SORT, Shape.Keys.LONG_STRING, rows, 1),
            "SELECT url, v FROM %s ORDER BY 1".formatted(facts)));
    return trials.stream();
  }

  /// Alternates the two sides, while the outcome is open and there is time.
  private Optional<Measurement> measure(Trial trial, String device, Duration timePerShape) {
    QueryOptions off = QueryOptions.DEFAULT.withOffload(OffloadMode.OFF);
    QueryOptions all = QueryOptions.DEFAULT.withOffload(OffloadMode.ALL).withDevice(device);
    long deadline = System.nanoTime() + timePerShape.toNanos();
    List<Double> engineTimes = new ArrayList<>();
    List<Double> deviceTimes = new ArrayList<>();
    long resultRows = 0;
    for (int run = 0;
        run < LEAST_RUNS
            || (run < MOST_RUNS
                && System.nanoTime() - deadline < 0
                && isOpen(engineTimes, deviceTimes));
        run++) {
      engineTimes.add(execute(trial.sql(), off).millis().execute());
      QueryReport report = execute(trial.sql(), all);
      if (report.offload().stream()
          .noneMatch(decision -> decision.outcome() == OffloadDecision.Outcome.TAKEN)) {
        return Optional.empty();
      }
      deviceTimes.add(report.millis().execute());
      resultRows = report.rows();
    }
    Shape shape = trial.shape();
    Shape measured =
        shape.operator() == OffloadDecision.Operator.AGGREGATE
            ? shape.withSize(shape.rows(), resultRows)
            : shape;
    return Optional.of(new Measurement(measured, warmMedian(engineTimes), warmMedian(deviceTimes)));
  }

  private QueryReport execute(String sql, QueryOptions options) {
    Query query = engine.submit(QueryRequest.of(sql, options));
    query.run(_ -> {});
    return query.report();
  }

  private static boolean isOpen(List<Double> engineTimes, List<Double> deviceTimes) {
    // The engine's code may not be compiled yet, so only its win is certain this early.
    return warmMedian(deviceTimes) < DECIDED * warmMedian(engineTimes);
  }

  /// The first third of the runs does not count.
  private static double warmMedian(List<Double> times) {
    List<Double> sorted = times.stream().skip(times.size() / 3).sorted().toList();
    return sorted.get((sorted.size() - 1) / 2);
  }
}
