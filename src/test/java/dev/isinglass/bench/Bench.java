package dev.isinglass.bench;

import dev.isinglass.plan.Tpch;
import dev.isinglass.testing.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// `./isinglass bench`: the packaged service over HTTP, beside DuckDB on the same files.
public final class Bench {
  private static final List<String> SUITES =
      List.of(
          "hooks",
          "sort",
          "operators",
          "joins",
          "arrays",
          "views",
          "everyday",
          "clickbench",
          "tpch",
          "tpch10",
          "scale",
          "postgres",
          "bucket",
          "cluster");

  /// Each becomes the system property `bench.NAME`.
  private static final String OPTIONS =
      """
        --only=REGEX           The work whose name matches.
        --size=SHARE           Of the usual rows, for all but hooks and scale. Default 1.
        --files=N              Of the largest table in scale. Default 1000000, which takes 4 GB.
        --rounds=N             The least number of timed runs. Default 7.
        --measuring=MILLIS     Go on timing for this long. Default 2500.
        --warm-up=MILLIS       For each query, with the check of its answers. Default 2000.
        --variants=N           Sets of literals, from 1 to 3. Default 3.
        --offload-modes=false  Leave out offload=off and offload=all.
        --data=DIR             Where generated data is kept. Default target/bench.
        --python=COMMAND       With pyarrow, SciPy, netCDF4, psycopg and DuckDB. Default python3.
        --in-process           For tuning, on Linux: no server, and processor time.
        --publish              Write the figures to docs/ and the README.
      """;

  /// For each TPC-H query, one of its literals and the values that take its place in turn.
  private static final List<String> TPCH_LITERALS =
      List.of(
          "'90' '80' '100'",
          "BRASS STEEL TIN",
          "03-15 03-10 03-20",
          "1993-07 1994-04 1995-01",
          "ASIA EUROPE AFRICA",
          "1994 1995 1996",
          "FRANCE CHINA KENYA",
          "ANODIZED PLATED BRUSHED",
          "green ivory olive",
          "1993-10 1994-01 1994-07",
          "GERMANY FRANCE JAPAN",
          "1994 1995 1996",
          "special pending unusual",
          "1995-09 1995-03 1996-06",
          "1996-01 1995-04 1997-07",
          "#45 #12 #33",
          "#23 #12 #44",
          "300 305 310",
          "#23 #21 #25",
          "CANADA FRANCE JAPAN",
          "SAUDI.ARABIA CANADA JAPAN",
          "'13' '14' '15'");

  private final BufferAllocator allocator;
  private final Duck duck;
  private final Datasets data;
  private boolean failed;

  private Bench(BufferAllocator allocator, Duck duck) {
    this.allocator = allocator;
    this.duck = duck;
    this.data = new Datasets(duck);
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    List<String> suites = new ArrayList<>();
    for (String argument : args) {
      String[] option = argument.split("=", 2);
      if (SUITES.contains(argument)) {
        suites.add(argument);
      } else if (OPTIONS
          .lines()
          .anyMatch(line -> line.strip().split("[= ]", 2)[0].equals(option[0]))) {
        System.setProperty(
            "bench." + option[0].substring(2), option.length > 1 ? option[1] : "true");
      } else {
        refuse(
            "Usage: isinglass bench [%s]... [OPTION]...%nhooks and sort by default.%n%s"
                .formatted(String.join("|", SUITES), OPTIONS));
      }
    }
    if (Boolean.getBoolean("bench.publish")
        && (Race.IN_PROCESS || System.getProperty("bench.only") != null)) {
      refuse("--publish takes whole suites, run against the service: no --only or --in-process");
    }
    boolean passed = true;
    try (BufferAllocator allocator = new RootAllocator();
        Duck duck = new Duck(allocator)) {
      String machine =
          "%d cores, %s %s, Java %d, DuckDB %s"
              .formatted(
                  Runtime.getRuntime().availableProcessors(),
                  System.getProperty("os.name"),
                  System.getProperty("os.arch"),
                  Runtime.version().feature(),
                  duck.version());
      System.out.printf(
          "%s. Medians of the %s time of warm, alternating runs.%n",
          machine, Race.IN_PROCESS ? "processor" : "elapsed");
      for (String suite : suites.isEmpty() ? SUITES.subList(0, 2) : suites) {
        passed &= new Bench(allocator, duck).run(suite, machine);
      }
    }
    System.exit(passed ? 0 : 1);
  }

  private static void refuse(String why) {
    System.err.println(why);
    System.exit(2);
  }

  /// Returns whether every query gave the right answer. If not, nothing is published.
  private boolean run(String suite, String machine) throws Exception {
    List<Figures> tables = Race.begin(suite, machine);
    switch (suite) {
      case "hooks" -> hooks();
      case "sort" -> sort();
      case "operators" -> operators();
      case "bucket" -> new BucketSuite(duck, allocator).run();
      case "postgres" -> new PostgresSuite(duck).run();
      case "cluster" -> new ClusterSuite(data, duck, allocator).run();
      case "arrays" -> new ArraysSuite(duck, allocator).run();
      case "views" -> {
        // DuckDB cannot leave a spill folder that it has used.
        try (Duck own = new Duck(allocator)) {
          new ViewsSuite(own, allocator).run();
        }
      }
      case "joins" -> new JoinsSuite(data, duck, allocator).run();
      case "everyday" ->
          script(
              suite,
              data.everyday(),
              count(5_000_000) + " observations, " + count(2_000_000) + " URLs",
              1.5);
      case "clickbench" ->
          script(suite, data.clicks(), count(5_000_000) + " page views", Double.NaN);
      case "tpch" -> tpch(1);
      case "tpch10" -> tpch(10);
      default -> new ScaleSuite(data, duck, allocator).run();
    }
    for (Figures.Summary summary : Figures.summarize(tables)) {
      System.out.printf(
          "%nworst time ratio: %s%ngeomean time ratio: %s%nwithout the page cache: %s, and %s at worst%n",
          Figures.ratioText(summary.worst().ratio()),
          Figures.ratioText(summary.mean()),
          Figures.ratioText(summary.uncachedMean()),
          Figures.ratioText(summary.uncachedWorst()));
    }
    if (Boolean.getBoolean("bench.publish") && !failed) {
      new Publication(Service.ROOT).publish(suite, tables);
    }
    return !failed;
  }

  private static String count(long fullRows) {
    return String.format(Locale.ROOT, "%,d", Datasets.rows(fullRows));
  }

  /// Runs the queries of a [Script]. One that fails does not keep the others from running.
  private void script(String name, Path folder, String title, double target) throws Exception {
    try (Venue venue = open(folder, title)) {
      for (Map.Entry<String, String> query : Script.read(name).entrySet()) {
        String sql = query.getValue();
        try {
          venue.againstDuck(query.getKey(), target, sql.matches("(?s).* ORDER BY [^)]*"), _ -> sql);
        } catch (Exception | AssertionError failure) {
          failed = true;
          System.out.println("  " + query.getKey() + " FAILED: " + failure);
        }
      }
    }
  }

  private Venue open(Path folder, String title) throws Exception {
    duck.see(folder);
    Race.heading(title, "Isinglass", "DuckDB");
    return new Venue(folder, duck, allocator);
  }

  private void hooks() throws Exception {
    // Another server meets this client's own first query, which loads its Arrow classes.
    try (Venue rehearsal = new Venue(data.tiles(), duck, allocator)) {
      rehearsal.ours("", _ -> "").contender().time("SELECT 1, 1e0");
    }
    try (Venue venue = open(data.tiles(), "200 files, 20 million rows")) {
      String summary = "SELECT count(*), avg(temp) FROM obs WHERE ";
      IntFunction<String> box =
          n -> summary + "example_in_box(lon, lat, %d, 50, %d, 56)".formatted(2 + n, 8 + n);
      IntFunction<String> between =
          n -> summary + "lon BETWEEN %d AND %d AND lat BETWEEN 50 AND 56".formatted(2 + n, 8 + n);
      IntFunction<String> near =
          n -> summary + "geo_distance_km(lon, lat, %d, 53) < 300".formatted(5 + n);
      IntFunction<String> batchBody =
          n -> "SELECT sum(example_add_one(temp)) + %d FROM obs".formatted(n);
      IntFunction<String> builtIn = n -> "SELECT sum(temp + 1) + %d FROM obs".formatted(n);
      double first = venue.ours("", near).contender().time(near.apply(0));
      // Planning code runs once a query, so the JIT compiler takes many queries to reach it.
      for (int run = 0; run < 1500; run++) {
        IntFunction<String> scan = run % 40 == 0 ? batchBody : builtIn;
        IntFunction<String> work = run % 20 == 0 ? scan : run % 2 == 0 ? box : near;
        venue.ours("", work).contender().time(work.apply(run % Race.VARIANTS));
      }
      venue.againstDuck("within 300 km", 0.05, false, near);
      // 300 km are 2.7 degrees of latitude, and less than 4.5 of longitude around 53 north.
      IntFunction<String> boxed =
          n ->
              near.apply(n)
                  + " AND lon BETWEEN %1$d - 4.5 AND %1$d + 4.5 AND lat BETWEEN 50.3 AND 55.7"
                      .formatted(5 + n);
      venue.race(
          "within 300 km, against a hand-written box",
          1,
          false,
          venue.uncached(near),
          venue.duck(boxed));
      venue.againstDuck(
          "nearest ten",
          0.05,
          true,
          n ->
              "SELECT lon, lat, temp FROM obs ORDER BY geo_distance_km(lon, lat, %d, 53) LIMIT 10"
                  .formatted(5 + n));
      venue.race("box, against BETWEEN", 1, false, venue.uncached(box), venue.duck(between));
      venue.race(
          "  with hooks=false",
          Double.NaN,
          false,
          venue.ours("hooks=false", box),
          venue.duck(between));
      Race.heading("On our own", "first", "second");
      venue.race(
          "box: hooks on, hooks off",
          0.1,
          false,
          venue.ours("", box),
          venue.ours("hooks=false", box));
      venue.race(
          "a batch body, the same built-in expression",
          1.5,
          false,
          venue.ours("", batchBody),
          venue.ours("", builtIn));
      Timing warm = Race.measure(false, venue.ours("", near))[0];
      Race.report(
          "a server's first query, the same when warm", Timing.once(first), warm, Double.NaN);
    }
  }

  private void sort() throws Exception {
    sort(data.facts(), "DuckDB");
    Optional<Path> rewritten = data.factsByPyarrow();
    if (rewritten.isPresent()) {
      sort(rewritten.get(), "pyarrow");
    } else {
      System.out.println(
          "Skipped the files that pyarrow writes: name a Python that has it with --python");
    }
  }

  /// The conditions on `n` hold for every row: they are there to be a literal that changes.
  private void sort(Path folder, String writer) throws Exception {
    try (Venue venue = open(folder, count(10_000_000) + " rows of 3 columns")) {
      for (String[] work :
          new String[][] {
            {"an int64", "big, n, x"},
            {"a double", "x, n, big"},
            {"1,000 strings", "name, n, x"},
            {"unique text", "code, n, x"}
          }) {
        venue.againstDuckByOffload(
            "by " + work[0] + ", in " + writer + "'s file",
            0.4,
            true,
            n -> "SELECT %s FROM facts WHERE n >= -%d ORDER BY 1".formatted(work[1], n + 1));
      }
    }
  }

  private void operators() throws Exception {
    try (Venue venue = open(data.facts(), count(10_000_000) + " rows")) {
      venue.againstDuck(
          "scan and sum",
          1,
          false,
          n -> "SELECT sum(dim_id) + %d, sum(n), sum(x) FROM facts".formatted(n));
      for (String[] work :
          new String[][] {{"100", "k100"}, {"100,000", "k100k"}, {"5 million", "k5m"}}) {
        venue.againstDuckByOffload(
            "GROUP BY into " + work[0],
            1,
            false,
            n -> "SELECT %s, count(*) + %d, sum(n) FROM facts GROUP BY 1".formatted(work[1], n));
      }
      venue.againstDuckByOffload(
          "join to 1 million rows",
          1,
          false,
          n ->
              "SELECT count(*) + %d, sum(n), sum(weight) FROM facts JOIN dim ON dim_id = id"
                  .formatted(n));
    }
  }

  private void tpch(int scale) throws Exception {
    try (Venue venue =
        open(data.tpch(scale), "Scale factor " + Datasets.rows(1000L * scale) / 1000.0)) {
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        // Q11's share of the total shrinks with the scale factor, as the specification has it.
        String sql = Tpch.query(number).replace("0.0001", "0.0001e0 / " + scale);
        List<String> values =
            Stream.of(TPCH_LITERALS.get(number - 1).split(" "))
                .map(value -> value.replace('.', ' '))
                .toList();
        if (!sql.contains(values.getFirst())) {
          throw new IllegalStateException("Query " + number + " has no " + values.getFirst());
        }
        venue.againstDuck(
            "Q" + number, 1.2, false, n -> sql.replace(values.getFirst(), values.get(n)));
      }
    }
  }
}
