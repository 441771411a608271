package dev.isinglass.exec.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.JoinReport.Method;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsJoinTest {
  private static final int ROWS = 2000;
  private static final String KM = "geo_distance_km(a.lon, a.lat, b.lon, b.lat)";

  private static final String FUNCTIONS =
      """
      ScalarFunction.named("opaque").args(SqlType.DOUBLE, SqlType.DOUBLE).returns(SqlType.DOUBLE)
          .ofDouble((x, y) -> String.valueOf(x - y).length()),
      ScalarFunction.named("gap").args(SqlType.DOUBLE, SqlType.DOUBLE).returns(SqlType.DOUBLE)
          .ofDouble((x, y) -> Math.abs(x - y)),
      ScalarFunction.named("is_named").args(SqlType.BIGINT, SqlType.VARCHAR).returns(SqlType.BOOLEAN)
          .ofPrepared(constants -> {
            PREPARED.incrementAndGet();
            return (args, out, from, to) -> {
              for (int row = from; row < to; row++) {
                String name = constants.get(1, String.class).orElse(args.get(1).getString(row));
                out.setBoolean(row, name.equals("n" + args.get(0).getLong(row)));
              }
            };
          }),
      ScalarFunction.named("prepared").returns(SqlType.BIGINT).volatility(Volatility.VOLATILE)
          .ofRow(row -> PREPARED.getAndSet(0))
      """;

  private static TestEngine engine;

  @BeforeAll
  static void start() {
    engine = new TestEngine().withExamples();
    String counter =
        "static final java.util.concurrent.atomic.AtomicLong PREPARED = new java.util.concurrent.atomic.AtomicLong();";
    engine.engine().plugins().install(TestPlugins.jar("joins", "1", FUNCTIONS, counter));
    engine.store("a", 500, points(ROWS * 3, 2224920, 1056827));
    engine.store("b", 500, points(ROWS, 1490117, 577214));
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  private static String points(int rows, int east, int north) {
    return """
    SELECT id, id %% 3 AS k, id * %d %% 3599993 / 1e4::double - 180 AS lon, id * %d %% 1399999 / 1e4::double - 70 AS lat,
      TIMESTAMP '2024-01-01' + INTERVAL '1' MINUTE * (id * 7919 %% 500009) AS t
    FROM (SELECT n::bigint FROM generate_series(1, %d) n) s(id)
    """
        .formatted(east, north, rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        KM + " < 100",
        "a.id <> b.id AND a.id > b.id AND " + KM + " < 100",
        "a.k = b.k AND 100 > " + KM,
        KM + " < 9000 AND b.t BETWEEN a.t - INTERVAL '1' HOUR AND a.t + INTERVAL '1' HOUR",
        KM + " < 50 OR " + KM + " > 19950",
        "abs(a.id - b.id) <= 2",
        "abs(a.id::int - b.id::int) <= 2",
        "gap(a.lon, b.lon) < 0.01",
        "abs(a.t - b.t) < INTERVAL '1' HOUR",
        "example_hypot(a.lon - b.lon, a.lat - b.lat) < 1",
        "opaque(a.lon, 1) * 999 + a.id BETWEEN b.id - 1 AND b.id",
        "geo_in_box(a.lon, a.lat, b.lon, b.lat, b.lon + 1, b.lat + 0.1)",
        "geo_in_polygon(a.lon, a.lat, format('POLYGON ((%1$s %2$s, %3$s %2$s, %1$s %4$s, %1$s %2$s))', b.lon, b.lat, b.lon + 2, b.lat + 2))"
      })
  void testsFewOfThePairs(String condition) {
    String sql = "SELECT a.id, b.id FROM a JOIN b ON " + condition;

    QueryResult result = engine.query(sql);

    JoinReport join = result.report().joins().getFirst();
    assertThat(join.method()).isEqualTo(Method.INDEX);
    assertThat(join.pairsTested()).isBetween((long) result.rows().size(), 3L * ROWS * ROWS / 15);
    // Every 300th left row has the cross product's pairs, and in its order.
    String few =
        sql.replace("FROM a", "FROM (SELECT * FROM a WHERE id % 300 = 0) a") + " ORDER BY 1, 2";
    assertThat(result.rows().stream().filter(row -> (Long) row.getFirst() % 300 == 0))
        .containsExactlyElementsOf(engine.query(few, QueryOptions.PLAIN).rows());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b, LATERAL (SELECT id FROM a ORDER BY " + KM + " LIMIT 2) a",
        "(SELECT 1 FROM b, a QUALIFY row_number() OVER (PARTITION BY b.id ORDER BY "
            + KM
            + ", a.id) <= 2) t",
        "(SELECT b.id, row_number() OVER (PARTITION BY b.id ORDER BY gap(a.lon, b.lon)) n FROM a, b) b WHERE n < 3",
        "b ASOF JOIN a ON a.k = b.k AND a.t <= b.t + INTERVAL '9' DAY, (VALUES (1), (2)) twice"
      })
  void measuresFewRowsForTheNearest(String from) {
    QueryResult result = engine.query("SELECT count(*) FROM " + from);

    assertThat(result.rows()).containsExactly(List.of(2L * ROWS));
    assertThat(result.report().joins())
        .filteredOn(join -> join.method() == Method.NEAREST)
        .singleElement()
        .satisfies(join -> assertThat(join.pairsTested()).isLessThan(100L * ROWS));
  }

  @Test
  void joinsEachTableWhereItsConditionConfinesIt() {
    QueryResult result =
        engine.query(
            """
            SELECT count(*) FROM b, b c, a
            WHERE %s < 50 AND gap(a.lon, c.lon) < 0.01 AND b.t < a.t + INTERVAL '1' HOUR
            """
                .formatted(KM));

    assertThat(result.report().joins()).extracting(JoinReport::method).containsOnly(Method.INDEX);
  }

  @Test
  void indexesASeries() {
    QueryResult result =
        engine.query(
            "SELECT count(*) FROM generate_series(1, 3000) a JOIN generate_series(1, 3000) b ON abs(a - b) <= 2");

    assertThat(result.rows()).containsExactly(List.of(5 * 3000L - 6));
    assertThat(result.report().joins().getFirst().pairsTested()).isLessThan(3000 * 50);
  }

  @Test
  void oneMatchDecidesARowThatHasMany() {
    QueryResult result =
        engine.query(
            "SELECT count(*) FROM a WHERE EXISTS (SELECT 1 FROM b WHERE " + KM + " < 5000)");

    assertThat(result.rows()).containsExactly(List.of(3L * ROWS));
    assertThat(result.report().joins().getFirst().pairsTested()).isLessThan(3L * ROWS * 200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "true | no condition reads both sides",
        "opaque(a.lon, b.lon) < 4 | opaque(lon, lon#2) < 4: opaque has no bounds or propagate hook",
        "a.lon + random() < b.lon | it is volatile",
        "a.id <> b.id | rules out too few pairs",
        "a.id < b.id AND b.id < 3 | the stored side has too few rows"
      })
  void saysWhyItWasACrossProduct(String condition, String reason) {
    QueryResult result =
        engine.query(
            "SELECT count(*) FROM a JOIN b ON %s WHERE a.id < 99 AND b.id < 50"
                .formatted(condition));

    JoinReport join = result.report().joins().getFirst();
    assertThat(join.method()).isEqualTo(Method.CROSS);
    assertThat(join.reason()).contains(reason);
  }

  @Test
  void withoutHooksOrPruningEveryPairIsTested() {
    String sql =
        "SELECT count(*) FROM a, b WHERE abs(a.id - b.id) < 2 AND a.id <= 300 AND b.id <= 200";

    for (QueryOptions options :
        List.of(QueryOptions.DEFAULT.withHooks(false), QueryOptions.DEFAULT.withPruning(false))) {
      assertThat(engine.query(sql, options).report().joins())
          .containsExactly(
              new JoinReport("inner", Method.CROSS, null, "hooks or pruning are off", 60_000));
    }
    assertThat(engine.query("EXPLAIN " + sql).rows())
        .contains(List.of("join inner: INDEX, abs(id - id#2) < 2"));
  }

  @Test
  void preparesAnArgumentOnceForEachStoredRow() {
    engine.query("SELECT prepared()");

    QueryResult result =
        engine.query(
            "SELECT count(*) FROM a JOIN b ON is_named(a.id, 'n' || b.id) WHERE b.id <= 7");

    assertThat(result.rows()).containsExactly(List.of(7L));
    assertThat(engine.query("SELECT prepared()").rows()).containsExactly(List.of(7L));
  }

  @Test
  void anAxisThatFailsRaisesOnlyTheConditionsErrors() {
    String sql =
        "SELECT count(*) FROM a JOIN b ON abs(a.id - b.id) < 1 AND 1000 / (a.id - %d) <= b.k";

    assertThat(engine.query(sql.formatted(ROWS + 5)).rows()).containsExactly(List.of((long) ROWS));
    assertThatThrownBy(() -> engine.query(sql.formatted(5))).hasMessageContaining("zero");
  }

  @Test
  void aStoredSideLargerThanMemoryIsTakenInBlocks() {
    try (TestEngine small = new TestEngine(builder -> builder.memoryLimit(24 << 20))) {
      // Left row i matches right row i + 30,000 alone, and the padding keeps the rows large.
      String a = "(SELECT n, repeat('x', 300) || n AS pad FROM generate_series(1, 60000) g(n)) a";
      String b =
          "(SELECT n - 30000 AS n, repeat('y', 300) || n AS pad FROM generate_series(1, 50000) g(n)) b";
      String on = "a.n BETWEEN b.n - 0.5 AND b.n + 0.5 AND a.pad <> b.pad";
      String exists = "EXISTS (SELECT 1 FROM %s WHERE %s)".formatted(b, on);
      List<List<Object>> cases =
          List.of(
              List.of(
                  "SELECT count(*), count(a.n), count(b.n) FROM %s FULL JOIN %s ON %s"
                      .formatted(a, b, on),
                  List.of(90_000, 60_000, 50_000)),
              List.of(
                  "SELECT count(*), max(n) FROM %s WHERE %s".formatted(a, exists),
                  List.of(20_000, 20_000)),
              List.of(
                  "SELECT count(*), min(n) FROM %s WHERE NOT %s".formatted(a, exists),
                  List.of(40_000, 20_001)),
              List.of(
                  "SELECT count(*), count(*) FILTER (WHERE %s) FROM %s".formatted(exists, a),
                  List.of(60_000, 20_000)),
              List.of(
                  "SELECT sum(b.n), min(length(b.pad)) FROM (VALUES (-1e9), (7), (1e9)) a(n), LATERAL (SELECT * FROM %s ORDER BY abs(a.n - b.n) LIMIT 1) b"
                      .formatted(b),
                  List.of(-29_999 + 7 + 20_000, 301)));
      for (List<Object> each : cases) {
        String sql = (String) each.getFirst();
        QueryResult result = small.query(sql);

        Answers.assertSame(sql, result.rows(), List.of((List<?>) each.getLast()), true);
        assertThat(result.report().spilledBytes()).as(sql).isPositive();
      }
    }
  }
}
