package dev.isinglass.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// One engine plans a query and writes the plan down; another, which never sees the SQL, runs it.
class PlainPlanTest {
  private static TestEngine planner;
  private static TestEngine runner;
  private static byte[] written;

  @BeforeAll
  static void start() throws IOException {
    planner =
        new TestEngine(
                builder ->
                    builder.addPhaseAfter(
                        "wire dynamic filters", new Phase("write", PlainPlanTest::write)))
            .withExamples();
    runner =
        new TestEngine(
                builder ->
                    builder.addPhaseAfter(
                        "wire dynamic filters", new Phase("read", PlainPlanTest::read)))
            .withExamples();
    Tpch.write(planner.data(), 0.002);
    planner.store(
        "points",
        50,
        "SELECT n AS id, n / 100e0 AS lon, n / 20e0 AS lat FROM generate_series(1, 1000) g(n)");
    planner.store(
        "ports",
        50,
        "SELECT n AS port, n / 10e0 AS lon, n / 2e0 AS lat FROM generate_series(1, 9) g(n)");
    Files.writeString(planner.data().resolve("notes.csv"), "1;a\n2;b\n");
    try (Stream<Path> files = Files.list(planner.data())) {
      for (Path file : files.toList()) {
        Files.copy(file, runner.data().resolve(file.getFileName()));
      }
    }
  }

  @AfterAll
  static void close() {
    planner.close();
    runner.close();
  }

  static IntStream tpch() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("tpch")
  void aTpchPlanRunsElsewhere(int number) {
    check(Tpch.query(number));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      geo_distance_km | SELECT id FROM points WHERE geo_distance_km(lon, lat, 1, 5) < 100
      from top-k | SELECT id FROM points ORDER BY lat DESC LIMIT 3
      from join | SELECT id FROM points JOIN ports ON id = port
      may_match | SELECT id, port FROM points a JOIN ports b ON geo_distance_km(a.lon, a.lat, b.lon, b.lat) < 20
      first 2 by | SELECT port, id FROM ports b, LATERAL (SELECT id FROM points a ORDER BY abs(a.lat - b.lat) LIMIT 2)
      Key | SELECT id FROM points JOIN ports ON 100 / id = port
      Shortlist | SELECT id FROM points QUALIFY row_number() OVER (PARTITION BY id % 7 ORDER BY lat) <= 2
      Window | SELECT sum(id) OVER (ORDER BY id RANGE 2 PRECEDING), lag(id) OVER (ORDER BY lon) FROM points
      Recurse | WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT * FROM r
      _draw | SELECT id FROM points TABLESAMPLE BERNOULLI (20) REPEATABLE (3)
      Unnest | SELECT id, x FROM points, unnest([id, 7]) u(x) WHERE id < 3
      read_csv | SELECT * FROM read_csv('notes.csv', header => false, delim => ';')
      Union | SELECT 1.50, DATE '2020-01-03', INTERVAL '1 month', INTERVAL '2 hours', [1, NULL], ROW('a', 'NaN'::double) UNION ALL SELECT 2, NULL, NULL, NULL, NULL, NULL
      """)
  void eachKindOfNodeRunsElsewhere(String shown, String sql) {
    QueryResult result = check(sql);
    assertThat(result.rows()).isNotEmpty();
    assertThat(result.report().plan()).contains(shown);
  }

  @Test
  void aDynamicFilterStillReachesItsScan() {
    QueryResult result = check("SELECT id FROM points JOIN ports ON id = port");
    assertThat(result.report().scans())
        .extracting(scan -> scan.rows().read())
        .allMatch(rows -> rows <= 50);
  }

  @Test
  void theChoiceOfADeviceStaysBehind() {
    QueryResult placed =
        planner.query(
            "SELECT id FROM points WHERE id > 990 ORDER BY lat DESC",
            QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    assertThat(placed.report().plan()).contains("[on ");
    assertThat(runner.query("SELECT 0").rows()).hasSize(10).isEqualTo(placed.rows());
  }

  private static QueryResult check(String sql) {
    QueryResult expected = planner.query(sql, QueryOptions.DEFAULT.withOffload(OffloadMode.OFF));
    QueryResult actual = runner.query("SELECT 0");
    assertThat(actual.report().plan()).isEqualTo(expected.report().plan());
    assertThat(actual.rows()).containsExactlyInAnyOrderElementsOf(expected.rows());
    return actual;
  }

  private static void write(Draft draft) {
    try {
      written = WrittenPlans.write(draft.physical());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void read(Draft draft) {
    try {
      draft.setPhysical(WrittenPlans.read(written, draft.context()));
    } catch (IOException | ClassNotFoundException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
