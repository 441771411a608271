package dev.isinglass.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Times several ways of answering one question, in turns, after checking that they agree.
final class Race {
  /// The runs cycle through this many sets of literals.
  static final int VARIANTS = Math.clamp(Integer.getInteger("bench.variants", 3), 1, 3);

  static final boolean IN_PROCESS = Boolean.getBoolean("bench.in-process");

  private static final int LEAST_ROUNDS = Math.max(1, Integer.getInteger("bench.rounds", 7));
  private static final int MOST_ROUNDS = 201;
  private static final Duration WARM_UP = Duration.ofMillis(Long.getLong("bench.warm-up", 2000));
  private static final Duration MEASURING =
      Duration.ofMillis(Long.getLong("bench.measuring", 2500));

  /// @param sql the query for each variant
  /// @param answers false if there is no answer to compare
  record Lane(Contender contender, IntFunction<String> sql, boolean answers) {
    Lane(Contender contender, IntFunction<String> sql) {
      this(contender, sql, true);
    }
  }

  /// The tables of the suite that is running.
  private static final List<Figures> TABLES = new ArrayList<>();

  private static String suite = "";
  private static String machine = "";

  private Race() {}

  /// The elapsed time; with `--in-process`, that of the processor.
  static long nanos() {
    return IN_PROCESS ? ProcessorTime.nanos() : System.nanoTime();
  }

  /// Starts a suite, and returns the list that its tables will be added to.
  static List<Figures> begin(String name, String where) {
    suite = name;
    machine = where;
    TABLES.clear();
    return TABLES;
  }

  /// Returns each lane's times.
  ///
  /// @param sorted whether the answers must also agree in order
  static Timing[] measure(boolean sorted, Lane... lanes) throws Exception {
    long warm = System.nanoTime() + WARM_UP.toNanos();
    compare(sorted, lanes);
    rounds(lanes, Duration.ofNanos(warm - System.nanoTime()), 0);
    return rounds(lanes, MEASURING, LEAST_ROUNDS).stream().map(Timing::of).toArray(Timing[]::new);
  }

  /// Returns each lane's median milliseconds. Prefer [#measure], which keeps the spread.
  static double[] run(boolean sorted, Lane... lanes) throws Exception {
    return Stream.of(measure(sorted, lanes)).mapToDouble(Timing::median).toArray();
  }

  /// Whether `--only`, a regular expression, leaves this work in.
  static boolean wanted(String work) {
    return Pattern.compile(System.getProperty("bench.only", "")).matcher(work).find();
  }

  /// Starts a table. One whose `second` is "DuckDB" counts towards its suite's summary.
  static void heading(String title, String first, String second) {
    TABLES.add(new Figures(suite, machine, title, first, second, new ArrayList<>()));
    System.out.printf(
        "%n%-58s %14s %14s %7s %7s%n",
        title, Figures.withUnit(first), Figures.withUnit(second), "ratio", "target");
  }

  /// Prints and keeps a line of the latest table, and returns its ratio.
  ///
  /// @param work indented if the line only explains the one above, which no summary then counts
  /// @param target the most that the ratio should be, or NaN
  static double report(String work, Timing first, Timing second, double target) {
    return report(new Figures.Figure(work, first, second, target, null));
  }

  static double report(Figures.Figure figure) {
    TABLES.getLast().rows().add(figure);
    System.out.printf(
        Locale.ROOT,
        "  %-56s %14s %14s %7.3f %7s%s%s%n",
        figure.work(),
        figure.first().text(),
        figure.second().text(),
        figure.ratio(),
        Double.isNaN(figure.target()) ? "" : figure.target(),
        figure.uncached() == null ? "" : "  uncached " + Figures.ratioText(figure.uncachedRatio()),
        figure.missed() ? "  MISSED" : "");
    return figure.ratio();
  }

  /// The same for the milliseconds of single runs.
  static double report(String work, double first, double second, double target) {
    return report(work, Timing.once(first), Timing.once(second), target);
  }

  private static void compare(boolean sorted, Lane[] lanes) throws Exception {
    for (int variant = 0; variant < VARIANTS; variant++) {
      String sql = lanes[0].sql().apply(variant);
      if (variant > 0 && sql.equals(lanes[0].sql().apply(0))) {
        continue;
      }
      Digest first = new Digest(lanes[0].contender(), sql);
      if (first.rows() == 0) {
        throw new AssertionError(sql + " has no rows to compare");
      }
      for (Lane lane : Arrays.asList(lanes).subList(1, lanes.length)) {
        if (lane.answers()) {
          first.requireSame(new Digest(lane.contender(), lane.sql().apply(variant)), sorted, sql);
        }
      }
    }
  }

  private static List<List<Double>> rounds(Lane[] lanes, Duration length, int least)
      throws Exception {
    List<List<Double>> times =
        Stream.<List<Double>>generate(ArrayList::new).limit(lanes.length).toList();
    long deadline = System.nanoTime() + length.toNanos();
    for (int round = 0;
        round < least || (round < MOST_ROUNDS && System.nanoTime() - deadline < 0);
        round++) {
      for (int turn = 0; turn < lanes.length; turn++) {
        // Every other round runs backwards, since a run pays for the clean-up of the one before it.
        int lane = round % 2 == 0 ? turn : (lanes.length - turn) % lanes.length;
        times
            .get(lane)
            .add(lanes[lane].contender().time(lanes[lane].sql().apply(round % VARIANTS)));
      }
    }
    return times;
  }
}
