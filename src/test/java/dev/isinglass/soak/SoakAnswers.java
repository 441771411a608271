package dev.isinglass.soak;

import dev.isinglass.plugin.TestPlugins;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The soak's tables, plugin and queries. DuckDB writes the files and gives the right answers.
final class SoakAnswers {
  /// Values are integers and plain words, so a row is the same text in every format.
  record Known(String sql, List<String> rows) {}

  /// A version of the plugin `soak`, whose function and hooks add another number than the others'.
  record Version(HttpRequest.BodyPublisher jar, Known answer) {}

  private static final int FILES = 20;
  private static final int ROWS_PER_FILE = 10_000;
  private static final int VERSIONS = 3;

  private static final String ROWS =
      """
      SELECT i AS id, (i // 1000)::DOUBLE - 100 AS lon, (i * 37 % 160)::DOUBLE - 80 AS lat,
        i * 7919 % 100003 AS reading, nullif(i % 50, 7) AS station, 'tag' || i * 31 % 997 AS tag
      FROM range(?) t(i)\
      """;

  /// `#` stands for a number below 100.
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), sum(reading) FROM points WHERE example_in_box(lon, lat, -#, 0, 5, #)",
          "SELECT count(*), max(id) FROM points WHERE example_add_one(lon) > # - 10",
          "SELECT id, reading, tag FROM points WHERE id = #1 * 200",
          "SELECT tag, count(*), sum(reading) FROM points WHERE lat < # GROUP BY tag ORDER BY tag",
          "SELECT id, reading FROM points WHERE station <> # ORDER BY reading DESC, id LIMIT 50",
          "SELECT id, tag, reading FROM points WHERE id < 5000 + # * 200 ORDER BY reading, id",
          "SELECT count(DISTINCT reading), count(station) FROM points WHERE lon < #",
          "SELECT region, count(*) FROM points JOIN stations USING (station) WHERE lat < #"
              + " GROUP BY region ORDER BY region",
          "SELECT count(*), sum(b.id) FROM points a JOIN points b ON a.reading = b.id"
              + " WHERE a.lon > #",
          "SELECT sum(place * id) FROM (SELECT id, row_number() OVER (PARTITION BY tag ORDER BY id)"
              + " AS place FROM points WHERE lon > #) ranked");

  /// Each would take more than its share of the server's memory, if it were run naively.
  private static final List<String> LARGE_QUERIES =
      List.of(
          "SELECT sum(array_length(string_to_array(repeat(tag || id || ' ', 5000), ' '))) FROM points WHERE id < 1000",
          "SELECT count(*), sum(n) FROM generate_series(1, 2000000) t(n)",
          "SELECT * FROM wide LIMIT 5",
          "SELECT count(*) FROM points JOIN (SELECT CASE WHEN n % 10 > 0 THEN 7 ELSE n END AS k FROM generate_series(1, 2000000) t(n)) crowded ON id = k",
          "SELECT mode(least(n % 101, 99)) FROM generate_series(1, 3000000) t(n)");

  private static final String SHIFTED =
      "SELECT count(*), CAST(max(soak_shift(lon)) AS BIGINT), CAST(min(soak_shift(lon) - lon) AS"
          + " BIGINT) FROM points WHERE soak_shift(lon) < -50";

  private final List<Known> queries = new ArrayList<>();
  private final List<Known> largeQueries = new ArrayList<>();
  private final List<Version> versions = new ArrayList<>();

  /// Writes the tables into an empty folder.
  SoakAnswers(Path folder) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duck = connection.createStatement()) {
      writeTables(duck, folder);
      duck.execute("CREATE MACRO example_add_one(x) AS x + 1");
      duck.execute(
          "CREATE MACRO example_in_box(x, y, w, s, e, n) AS x BETWEEN w AND e AND y BETWEEN s AND"
              + " n");
      for (String query : QUERIES) {
        for (int number = 3; number < 100; number += 12) {
          queries.add(ask(duck, query.replace("#", Integer.toString(number))));
        }
      }
      for (String query : LARGE_QUERIES) {
        largeQueries.add(ask(duck, query));
      }
      for (int version = 0; version < VERSIONS; version++) {
        int shift = 10 * (version + 1);
        duck.execute("CREATE OR REPLACE MACRO soak_shift(x) AS x + " + shift);
        versions.add(
            new Version(
                HttpRequest.BodyPublishers.ofByteArray(plugin(version, shift)),
                ask(duck, SHIFTED)));
      }
    }
  }

  List<Known> queries() {
    return queries;
  }

  List<Known> largeQueries() {
    return largeQueries;
  }

  /// Each at the index that is its version.
  List<Version> versions() {
    return versions;
  }

  private static void writeTables(Statement duck, Path folder) throws IOException, SQLException {
    Path points = Files.createDirectory(folder.resolve("points"));
    duck.execute(
        "CREATE TABLE points AS " + ROWS.replace("?", Integer.toString(FILES * ROWS_PER_FILE)));
    duck.execute(
        "CREATE TABLE stations AS SELECT i AS station, 'region' || i % 6 AS region"
            + " FROM range(45) t(i)");
    copy(duck, "FROM stations", folder.resolve("stations.parquet"));
    String columns =
        IntStream.range(0, 2000)
            .mapToObj(n -> "i + %d AS c%d".formatted(n, n))
            .collect(Collectors.joining(", "));
    duck.execute("CREATE TABLE wide AS SELECT " + columns + " FROM range(4000) t(i)");
    copy(duck, "FROM wide", folder.resolve("wide.parquet"));
    for (int file = 0; file < FILES; file++) {
      copy(
          duck,
          "FROM points WHERE id // %d = %d".formatted(ROWS_PER_FILE, file),
          points.resolve(file + ".parquet"));
    }
    byte[] whole = Files.readAllBytes(points.resolve("0.parquet"));
    Files.write(folder.resolve("damaged.parquet"), Arrays.copyOf(whole, whole.length / 2));
  }

  private static void copy(Statement duck, String query, Path file) throws SQLException {
    duck.execute(
        "COPY (%s) TO '%s' (ROW_GROUP_SIZE 4096)"
            .formatted(query, file.toString().replace("'", "''")));
  }

  private static Known ask(Statement duck, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = duck.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner(",");
        for (int column = 1; column <= columns; column++) {
          row.add(Objects.toString(result.getObject(column), ""));
        }
        rows.add(row.toString());
      }
    }
    return new Known(sql, rows);
  }

  private static byte[] plugin(int version, int shift) {
    return TestPlugins.jar(
        "soak",
        Integer.toString(version),
        """
        ScalarFunction.named("soak_shift").args(SqlType.DOUBLE).returns(SqlType.DOUBLE)
            .bounds(args -> Optional.of(args.get(0).add(Interval.point(SHIFT))))
            .propagate((output, args) ->
                args.get(0).intersect(output.subtract(Interval.point(SHIFT))).map(x -> List.of(x)))
            .ofDouble(x -> x + LOCAL.get().getAsDouble())\
        """,
        "static final double SHIFT = "
            + shift
            + "; static final ThreadLocal<java.util.function.DoubleSupplier> LOCAL = ThreadLocal.withInitial(() -> () -> SHIFT);");
  }
}
