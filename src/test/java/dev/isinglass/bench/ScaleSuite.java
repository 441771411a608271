package dev.isinglass.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/// How time and memory grow with the files and the rows.
record ScaleSuite(Datasets data, Duck duck, BufferAllocator allocator) {
  void run() throws Exception {
    if (Race.wanted("files")) {
      files();
    }
    if (Race.wanted("index")) {
      new IndexTrials(allocator).run();
    }
    if (Race.wanted("rows")) {
      rows();
    }
  }

  private void files() throws Exception {
    Path folder = data.manyFiles();
    try (Venue venue = new Venue(folder, duck, allocator)) {
      Race.heading("A query that prunes to three files", "first", "second");
      for (String table : List.of("narrow", "wide")) {
        Function<String, Race.Lane> lane =
            files ->
                venue.ours(
                    "",
                    n ->
                        "SELECT count(*), sum(c2) FROM %s_%s WHERE example_in_box(lon, lat, %d, 0, %d.5, 2)"
                            .formatted(table, files, 150 + n, 152 + n));
        List<Double> listings = new ArrayList<>();
        for (int run = 0; run < 21; run++) {
          listings.add(listAndStat(folder.resolve(table + "_10000")));
        }
        Timing[] millis = Race.measure(false, lane.apply("10000"), lane.apply("1000"));
        Race.report(
            "10,000 " + table + " files, listing and stat of them",
            millis[0],
            Timing.of(listings),
            3);
        Race.report("10,000 " + table + " files, 1,000", millis[0], millis[1], 10);
      }
    }
  }

  private static double listAndStat(Path folder) throws IOException {
    long start = System.nanoTime();
    try (var files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.readAttributes(file, BasicFileAttributes.class);
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }

  /// Single runs, since the large ones take seconds. The answers follow from how `k` is made.
  private void rows() throws Exception {
    try (Venue venue = new Venue(data.large(), duck, allocator, "--memory", "512m")) {
      Contender ours = venue.ours("", _ -> "").contender();
      Race.heading("With --memory 512m", "100 million", "10 million");
      Map<String, Trial> trials = new LinkedHashMap<>();
      trials.put(
          "sort",
          (table, rows) ->
              requireCounting(ours, "SELECT k, id, n FROM " + table + " ORDER BY k", rows));
      trials.put(
          "GROUP BY into half as many groups",
          (table, rows) ->
              requireRow(
                  ours,
                  "SELECT count(*), min(c), max(c), sum(s) FROM (SELECT k / 2, count(*) c, sum(id) s FROM %s GROUP BY 1) t"
                      .formatted(table),
                  rows / 2,
                  2,
                  2,
                  rows * (rows - 1) / 2));
      trials.put(
          "join to as many rows",
          (table, rows) ->
              requireRow(
                  ours,
                  "SELECT count(*), sum(a.k %% 1000 - b.n), sum(b.k) FROM %1$s a JOIN %1$s b ON a.k = b.id"
                      .formatted(table),
                  rows,
                  0,
                  rows * (rows - 1) / 2));
      trials.put(
          "each row's share of the total",
          (table, rows) ->
              requireRow(
                  ours,
                  "SELECT count(*), CAST(round(1000 * sum(s)) AS BIGINT) FROM (SELECT k * 1e0 / sum(k) OVER () AS s FROM %s) t"
                      .formatted(table),
                  rows,
                  1000));
      for (Map.Entry<String, Trial> work : trials.entrySet()) {
        work.getValue().time("rows_10m", 10_000_000);
        double small = work.getValue().time("rows_10m", 10_000_000);
        Race.report(
            work.getKey(), work.getValue().time("rows_100m", 100_000_000), small, Double.NaN);
      }
      venue
          .service()
          .peakResidentBytes()
          .ifPresent(
              bytes ->
                  System.out.printf(
                      "  peak resident memory: %d MB, of 1500 allowed%s%n",
                      bytes / 1_000_000, bytes > 1.5e9 ? "  MISSED" : ""));
    }
  }

  @FunctionalInterface
  private interface Trial {
    void check(String table, long rows) throws Exception;

    default double time(String table, long rows) throws Exception {
      long start = System.nanoTime();
      check(table, rows);
      return (System.nanoTime() - start) / 1e6;
    }
  }

  private static void requireCounting(Contender contender, String sql, long rows) throws Exception {
    long next = 0;
    try (ArrowReader result = contender.query(sql)) {
      while (result.loadNextBatch()) {
        BigIntVector keys = (BigIntVector) result.getVectorSchemaRoot().getVector(0);
        BigIntVector ids = (BigIntVector) result.getVectorSchemaRoot().getVector(1);
        for (int row = 0; row < keys.getValueCount(); row++, next++) {
          if (keys.get(row) != next || ids.get(row) * 2654435761L % rows != next) {
            throw new AssertionError(sql + ": row " + next + " is wrong");
          }
        }
      }
    }
    assertThat(next).as(sql).isEqualTo(rows);
  }

  private static void requireRow(Contender contender, String sql, long... expected)
      throws Exception {
    try (ArrowReader result = contender.query(sql)) {
      assertThat(result.loadNextBatch()).isTrue();
      assertThat(
              result.getVectorSchemaRoot().getFieldVectors().stream()
                  .mapToLong(column -> (Long) column.getObject(0))
                  .toArray())
          .as(sql)
          .isEqualTo(expected);
    }
  }
}
