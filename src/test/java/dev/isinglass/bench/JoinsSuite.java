package dev.isinglass.bench;

import static dev.isinglass.bench.Datasets.rows;

import dev.isinglass.engine.Engine;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;

/// Joins by bounds, over points spread evenly over the globe and over a year.
record JoinsSuite(Datasets data, Duck duck, BufferAllocator allocator) {
  private static final String KM = "geo_distance_km(a.lon, a.lat, b.lon, b.lat)";

  /// Ten times the rows have as many matches each within this much less of a distance.
  private static final double SHRINKING = Math.sqrt(10);

  private static final String PLAIN_HAVERSINE =
      """
      ScalarFunction.named("plain_km").args(SqlType.DOUBLE, SqlType.DOUBLE, SqlType.DOUBLE, SqlType.DOUBLE)
          .returns(SqlType.DOUBLE).ofDoubles(v -> {
            double a = Math.toRadians(v[1]), b = Math.toRadians(v[3]);
            double north = Math.sin((b - a) / 2), east = Math.sin(Math.toRadians(v[2] - v[0]) / 2);
            return 2 * 6371.0088 * Math.asin(Math.min(1, Math.sqrt(north * north + Math.cos(a) * Math.cos(b) * east * east)));
          })
      """;

  void run() throws Exception {
    Path folder = data.globe();
    duck.see(folder);
    try (Venue venue = new Venue(folder, duck, allocator);
        PythonPeer tree = new PythonPeer("kd_tree.py", folder, duck)) {
      Race.heading("Joins by bounds", "Isinglass", "DuckDB");
      venue.againstDuck(
          sizes(100_000, 50_000) + " within 250 km and 3 hours",
          0.5,
          false,
          n ->
              """
              SELECT count(*), sum(a.id - b.id)::BIGINT FROM points_100000 a JOIN points_50000 b
              ON %s < %d AND b.t BETWEEN a.t - INTERVAL '3' HOUR AND a.t + INTERVAL '3' HOUR
              """
                  .formatted(KM, 250 + n));

      Race.heading("Against a k-d tree, with its reading and building", "Isinglass", "cKDTree");
      venue.race(
          sizes(1_000_000, 100_000) + " within 25 km",
          2,
          false,
          venue.uncached(within(1_000_000, 1)),
          new Race.Lane(tree, n -> "within points_1000000 points_100000 " + radius(n)));
      venue.race(
          String.format(
              Locale.ROOT, "the nearest of %,d for each of %,d", rows(1_000_000), rows(50_000)),
          2,
          false,
          venue.uncached(
              _ ->
                  "SELECT sum(b.id) FROM points_50000 a, LATERAL (SELECT id FROM points_1000000 b ORDER BY "
                      + KM
                      + " LIMIT 1) b"),
          new Race.Lane(tree, _ -> "nearest points_50000 points_1000000"));

      Race.heading("Ten times the rows, with as many matches each", "larger", "smaller");
      scale(venue, 1_000_000, 1);
      scale(venue, 10_000_000, 1 / SHRINKING);
    }
    if (Race.wanted("derived")) {
      derived();
    }
  }

  private static void scale(Venue venue, int left, double stretch) throws Exception {
    Race.Lane smaller = venue.ours("", within(left / 10, stretch * SHRINKING));
    venue.race(
        sizes(left, left / 10) + ", a tenth of each",
        15,
        false,
        venue.ours("", within(left, stretch)),
        new Race.Lane(smaller.contender(), smaller.sql(), false));
  }

  /// An engine of its own takes the uploads, and says what it reads.
  private void derived() throws Exception {
    Path state = Files.createTempDirectory("isinglass-state");
    try (Engine engine = Engine.builder(data.tiles(), state).build()) {
      engine.plugins().install(TestPlugins.exampleJar("geo"));
      byte[] jar = TestPlugins.jar("plain", "1", PLAIN_HAVERSINE);
      long start = System.nanoTime();
      engine.plugins().install(jar);
      Race.heading("A haversine with derived hooks", "taken", "allowed");
      Race.report("its whole upload, the first one", (System.nanoTime() - start) / 1e6, 1000, 1);
      long derived = rowGroupsRead(engine, "plain_km");
      long written = rowGroupsRead(engine, "geo_distance_km");
      System.out.printf(
          "  row groups read: %d, and %d with geo_distance_km; at most 1.5 times as many%s%n",
          derived, written, derived > 1.5 * written ? "  MISSED" : "");
    } finally {
      Scratch.delete(state);
    }
  }

  private static long rowGroupsRead(Engine engine, String distance) {
    long read = 0;
    for (String place : List.of("5, 53", "-70, -30", "179, 0", "100, 78")) {
      for (int km : List.of(300, 1500)) {
        String sql =
            "SELECT count(*) FROM obs WHERE %s(lon, lat, %s) < %d".formatted(distance, place, km);
        read += engine.query(sql).report().scans().getFirst().rowGroups().read();
      }
    }
    return read;
  }

  /// A join to a tenth as many points.
  private static IntFunction<String> within(int left, double stretch) {
    return n ->
        "SELECT count(*) FROM points_%d a JOIN points_%d b ON %s < %s"
            .formatted(left, left / 10, KM, radius(n) * stretch);
  }

  private static double radius(int variant) {
    return 25 + variant / 64.0;
  }

  private static String sizes(int left, int right) {
    return String.format(Locale.ROOT, "%,d by %,d", rows(left), rows(right));
  }
}
