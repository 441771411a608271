package dev.isinglass.exec.aggregate;

import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Against DuckDB, on enough row groups that workers must merge their states.
class OrderedAggregatesTest {
  private static TestEngine engine;
  private static DuckDb duck;

  @BeforeAll
  static void store() {
    engine = new TestEngine();
    duck = new DuckDb(engine);
    duck.store(
        "casts",
        2048,
        """
        SELECT i AS id, i % 7 AS g, nullif(i * 7919 % 12007, 12006) AS depth,
               CASE WHEN i % 5 > 0 THEN 'p' || i % 311 END AS name, (i * 31 % 97) / 4e0 AS x,
               CASE WHEN i % 11 > 0 THEN [nullif(i % 4, 3), i % 13][1:i % 3] END AS flags
        FROM range(12007) t(i)
        """);
  }

  @AfterAll
  static void close() {
    duck.close();
    engine.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT arg_max(name, depth), min_by(x, depth), first(name ORDER BY id), max(flags) FROM casts",
        "SELECT g, last(name ORDER BY depth), first(flags ORDER BY x DESC, id), min(name),"
            + " any_value(name ORDER BY id) FILTER (WHERE x > 20) FROM casts GROUP BY g ORDER BY g",
        "SELECT g, regr_slope(x, depth), regr_intercept(x, depth), regr_r2(x, id), regr_count(x, depth),"
            + " regr_avgx(x, depth), regr_avgy(x, depth), regr_sxx(x, depth), regr_syy(x, depth),"
            + " regr_sxy(x, depth), bit_and(id | 64), bit_or(g), bit_xor(depth)"
            + " FROM casts GROUP BY g ORDER BY g",
        "SELECT id, rank() OVER (ORDER BY flags), count(*) OVER (PARTITION BY flags)"
            + " FROM casts ORDER BY flags DESC, (name, g), id",
        "SELECT arg_min(name, depth) FILTER (WHERE g > 1) OVER w, last(x ORDER BY name, id) OVER w,"
            + " string_agg(name, '' ORDER BY x DESC, id) OVER w, array_agg(name) FILTER (WHERE g < 3) OVER w"
            + " FROM casts WINDOW w AS (ORDER BY id ROWS BETWEEN 5 PRECEDING AND 1 FOLLOWING) ORDER BY id"
      })
  void agreesWithDuckDb(String sql) {
    duck.assertAgrees(sql, true);
  }
}
