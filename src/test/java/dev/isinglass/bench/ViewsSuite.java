package dev.isinglass.bench;

import dev.isinglass.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// A clustered copy of an archive with a file for each day: its build beside DuckDB's sorted COPY,
/// the rows that a search then reads, and a refresh.
record ViewsSuite(Duck duck, BufferAllocator allocator) {
  private static final int DAYS = 1100;
  private static final int NEW_DAYS = DAYS / 100;
  private static final int SEARCHES = 50;

  /// Few, because a build takes most of a minute.
  private static final int ROUNDS = Integer.getInteger("bench.rounds", 3);

  private static final String CREATE =
      "CREATE OR REPLACE MATERIALIZED VIEW by_place CLUSTER BY (lon, lat, time) AS SELECT * FROM obs";
  private static final String SUMMARY = "SELECT count(*), CAST(sum(id) AS BIGINT), max(temp) FROM ";

  void run() throws Exception {
    long rowsInDay = Datasets.rows(100_000_000) / DAYS;
    Path days = days(rowsInDay);
    // Beside the days, so that hard links reach them.
    Path data = Files.createTempDirectory(days.getParent(), "views");
    try {
      link(days, data, 0, DAYS);
      duck.see(data);
      duck.execute(
          "SET temp_directory = '%s'"
              .formatted(data.resolve("_spill").toString().replace("'", "''")));
      // By default each side would count on over half of the machine's memory.
      duck.execute("SET memory_limit = '6GiB'");
      String[] options = Race.IN_PROCESS ? new String[0] : new String[] {"--memory", "6g"};
      try (Venue venue = new Venue(data, duck, allocator, options)) {
        measure(venue, days, data, "%,d rows in %,d files".formatted(rowsInDay * DAYS, DAYS));
      }
    } finally {

      Scratch.delete(data);
    }
  }

  private void measure(Venue venue, Path days, Path data, String title) throws Exception {
    Contender ours = venue.ours("", _ -> "").contender();
    Contender admin = venue.admin();
    List<Double> builds = new ArrayList<>();
    List<Double> copies = new ArrayList<>();
    List<Double> refreshes = new ArrayList<>();
    List<Double> rowsRead = new ArrayList<>();
    long rows = venue.report(SUMMARY + "obs").at("/scans/0/rows/total").asLong();
    for (int round = 0; round < ROUNDS; round++) {
      builds.add(admin.time(CREATE));
      copies.add(timeCopy(data.resolve("_sorted.parquet")));
      for (int search = 0; round == 0 && search < SEARCHES; search++) {
        rowsRead.add(venue.report(near("by_place", search)).at("/scans/0/rows/read").asDouble());
      }
      List<Path> added = link(days, data, DAYS, DAYS + NEW_DAYS);
      refreshes.add(admin.time("REFRESH MATERIALIZED VIEW by_place"));
      new Digest(ours, SUMMARY + "by_place")
          .requireSame(new Digest(duck, SUMMARY + "obs"), false, "The refreshed copy");
      if (round < ROUNDS - 1) {
        for (Path file : added) {
          Files.delete(file);
        }
      }
    }
    Race.heading(title, "Isinglass", "DuckDB");
    Race.report(
        "building a clustered copy, against a sorted COPY",
        Timing.of(builds),
        Timing.of(copies),
        1.5);
    Race.heading("On our own", "first", "second");
    Race.report(
        "a refresh after 1% more files, the build", Timing.of(refreshes), Timing.of(builds), 0.1);
    venue.race(
        "within 300 km: in the copy, in the daily files",
        Double.NaN,
        false,
        venue.ours("", n -> near("by_place", n)),
        venue.ours("", n -> near("obs", n)));
    Race.heading("Within 300 km of each of " + SEARCHES + " places", "read, rows", "all, rows");
    Race.report("the search that reads the most", Collections.max(rowsRead), (double) rows, 0.01);
    Race.report("  the median search", Timing.of(rowsRead), Timing.once((double) rows), Double.NaN);
  }

  private double timeCopy(Path file) throws Exception {
    long start = Race.nanos();
    duck.write(file, "SELECT * FROM obs ORDER BY lon, lat, time");
    double millis = (Race.nanos() - start) / 1e6;
    Files.delete(file);
    return millis;
  }

  /// The places are spread from 70 south to 70 north, and over all longitudes.
  private static String near(String table, int place) {
    return SUMMARY
        + "%s WHERE geo_distance_km(lon, lat, %d, %d) < 300"
            .formatted(table, (185 + place * 137) % 360 - 180, (123 + place * 53) % 141 - 70);
  }

  private static List<Path> link(Path days, Path data, int from, int to) throws IOException {
    Path table = Files.createDirectories(data.resolve("obs"));
    List<Path> links = new ArrayList<>();
    for (int day = from; day < to; day++) {
      links.add(Files.createLink(table.resolve(name(day)), days.resolve(name(day))));
    }
    return links;
  }

  private static String name(int day) {
    return "day-%04d.parquet".formatted(day);
  }

  /// Each file's rows are spread evenly over the globe, and are in the order of their times.
  private Path days(long rows) throws Exception {
    return Datasets.made(
        "days-" + rows,
        folder -> {
          for (int day = 0; day < DAYS + NEW_DAYS; day++) {
            duck.write(
                folder.resolve(name(day)),
                """
                SELECT i AS id, 'platform-' || (1000 + hash(i) %% 4000) AS platform,
                  TIMESTAMP '2022-01-01' + to_seconds(i * 86400 // %d) AS time,
                  360 * uniform(4 * i, 1) - 180 AS lon, degrees(asin(2 * uniform(4 * i + 1, 1) - 1)) AS lat,
                  (30 * uniform(4 * i + 2, 1))::REAL AS temp, (32 + 5 * uniform(4 * i + 3, 1))::REAL AS salinity
                FROM range(%d, %d) t(i)\
                """
                    .formatted(rows, day * rows, (day + 1) * rows));
          }
        });
  }
}
