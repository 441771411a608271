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
  static final int VARIANTS = 3;

  private static final int LEAST_ROUNDS = 7;
  private static final int MOST_ROUNDS = 201;
  private static final Duration WARM_UP = Duration.ofMillis(Long.getLong("bench.warm-up", 2000));
  private static final Duration MEASURING =
      Duration.ofMillis(Long.getLong("bench.measuring", 2500));

  /// @param sql the query for each variant
  record Lane(Contender contender, IntFunction<String> sql) {}

  private Race() {}

  /// Returns each lane's median milliseconds.
  ///
  /// @param sorted whether the answers must also agree in order
  static double[] run(boolean sorted, Lane... lanes) throws Exception {
    compare(sorted, lanes);
    rounds(lanes, WARM_UP, 2);
    return rounds(lanes, MEASURING, LEAST_ROUNDS).stream().mapToDouble(Race::median).toArray();
  }

  /// Whether `-Dbench.only`, a regular expression, leaves this work in.
  static boolean wanted(String work) {
    return Pattern.compile(System.getProperty("bench.only", "")).matcher(work).find();
  }

  static double median(List<Double> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  static void heading(String title, String first, String second) {
    System.out.printf("%n%-58s %11s %11s %7s %7s%n", title, first, second, "ratio", "target");
  }

  /// Prints a line, and returns its ratio.
  ///
  /// @param target the most that the ratio should be, or NaN
  static double report(String work, double first, double second, double target) {
    double ratio = first / second;
    String verdict =
        Double.isNaN(target)
            ? ""
            : String.format(Locale.ROOT, "%7.2f%s", target, ratio > target ? "  MISSED" : "");
    System.out.printf(
        Locale.ROOT, "  %-56s %8.1f ms %8.1f ms %7.3f %s%n", work, first, second, ratio, verdict);
    return ratio;
  }

  private static void compare(boolean sorted, Lane[] lanes) throws Exception {
    for (int variant = 0; variant < VARIANTS; variant++) {
      String sql = lanes[0].sql().apply(variant);
      Digest first = new Digest(lanes[0].contender(), sql);
      if (first.rows() == 0) {
        throw new AssertionError(sql + " has no rows to compare");
      }
      for (Lane lane : Arrays.asList(lanes).subList(1, lanes.length)) {
        first.requireSame(new Digest(lane.contender(), lane.sql().apply(variant)), sorted, sql);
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
