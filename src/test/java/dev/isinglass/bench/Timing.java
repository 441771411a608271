package dev.isinglass.bench;

import java.util.List;
import java.util.Locale;

/// The milliseconds of repeated runs: their median, and the quartiles on either side of it.
record Timing(double low, double median, double high, int runs) {
  static Timing of(List<Double> millis) {
    List<Double> sorted = millis.stream().sorted().toList();
    int last = sorted.size() - 1;
    return new Timing(
        sorted.get(last / 4),
        (sorted.get(last / 2) + sorted.get(sorted.size() / 2)) / 2,
        sorted.get(last - last / 4),
        sorted.size());
  }

  static Timing once(double millis) {
    return new Timing(millis, millis, millis, 1);
  }

  /// As `12.3 ±4%`: half of the distance between the quartiles, which one run does not have.
  String text() {
    String value = String.format(Locale.ROOT, median < 100 ? "%.1f" : "%,.0f", median);
    return runs == 1 ? value : value + " ±" + Math.round(50 * (high - low) / median) + "%";
  }
}
