package dev.isinglass.bench;

import dev.isinglass.plan.Tpch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// `./isinglass bench [SUITE…]`: the packaged service over HTTP, beside DuckDB on the same files.
public final class Bench {
  private static final List<String> SUITES = List.of("hooks", "sort", "operators", "tpch", "scale");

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

  private Bench(BufferAllocator allocator, Duck duck) {
    this.allocator = allocator;
    this.duck = duck;
    this.data = new Datasets(duck);
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    List<String> suites = args.length == 0 ? SUITES.subList(0, 2) : List.of(args);
    if (!SUITES.containsAll(suites)) {
      System.err.println(
          "Usage: isinglass bench ["
              + String.join("|", SUITES)
              + "]...; hooks and sort by default");
      System.exit(2);
    }
    try (BufferAllocator allocator = new RootAllocator();
        Duck duck = new Duck(allocator)) {
      System.out.printf(
          "%d cores, %s %s, DuckDB %s. Medians of warm, alternating runs.%n",
          Runtime.getRuntime().availableProcessors(),
          System.getProperty("os.name"),
          System.getProperty("os.arch"),
          duck.version());
      Bench bench = new Bench(allocator, duck);
      for (String suite : suites) {
        switch (suite) {
          case "hooks" -> bench.hooks();
          case "sort" -> bench.sort();
          case "operators" -> bench.operators();
          case "tpch" -> bench.tpch();
          default -> new ScaleSuite(bench.data, duck, allocator).run();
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
    try (Venue venue = open(data.tiles(), "Hooks: 200 files, 20 million rows")) {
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
      venue.againstDuck(
          "nearest ten",
          0.05,
          true,
          n ->
              "SELECT lon, lat, temp FROM obs ORDER BY geo_distance_km(lon, lat, %d, 53) LIMIT 10"
                  .formatted(5 + n));
      venue.race("box, against BETWEEN", 1, false, venue.ours("", box), venue.duck(between));
      venue.race(
          "box with hooks=false, against BETWEEN",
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
      double warm = Race.run(false, venue.ours("", near))[0];
      Race.report(
          "the first query, ten warm ones or a second", first, Math.max(10 * warm, 1000), 1);
    }
  }

  /// The conditions on `n` hold for every row: they are there to be a literal that changes.
  private void sort() throws Exception {
    try (Venue venue = open(data.facts(), "Sort: 10 million rows of 3 columns")) {
      for (String[] work :
          new String[][] {
            {"an int64", "big, n, x"},
            {"a double", "x, n, big"},
            {"a string of 1,000 values", "name, n, x"}
          }) {
        venue.againstDuckByOffload(
            "by " + work[0],
            0.5,
            true,
            n -> "SELECT %s FROM facts WHERE n >= -%d ORDER BY 1".formatted(work[1], n + 1));
      }
    }
  }

  private void operators() throws Exception {
    try (Venue venue = open(data.facts(), "Operators: 10 million rows")) {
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

  private void tpch() throws Exception {
    List<Double> ratios = new ArrayList<>();
    try (Venue venue = open(data.tpch(), "TPC-H, scale factor 1")) {
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        String sql = Tpch.query(number);
        List<String> values =
            Stream.of(TPCH_LITERALS.get(number - 1).split(" "))
                .map(value -> value.replace('.', ' '))
                .toList();
        if (!sql.contains(values.getFirst())) {
          throw new IllegalStateException("Query " + number + " has no " + values.getFirst());
        }
        ratios.add(
            venue.againstDuck(
                "Q" + number, 4, false, n -> sql.replace(values.getFirst(), values.get(n))));
      }
    }
    ratios.removeIf(ratio -> ratio.isNaN());
    System.out.printf(Locale.ROOT, "%nworst time ratio: %.2f%n", Collections.max(ratios));
    System.out.printf(
        Locale.ROOT,
        "geomean time ratio: %.2f%n",
        Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow()));
  }
}
