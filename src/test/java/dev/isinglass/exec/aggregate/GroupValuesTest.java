package dev.isinglass.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryResult;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Aggregates that need all of a group's values, and the ways that rows take to their groups.
class GroupValuesTest {
  private static TestEngine roomy;
  private static TestEngine cramped;
  private static DuckDb duck;

  @BeforeAll
  static void store() throws IOException {
    roomy = new TestEngine();
    cramped = new TestEngine(builder -> builder.memoryLimit(16L << 20));
    duck = new DuckDb(roomy);
    duck.store(
        "few",
        2048,
        """
        SELECT i AS id, nullif(i % 7, 6) AS g, nullif(i * 7919 % 53, 3)::INTEGER AS k,
               CASE i % 31 WHEN 0 THEN NULL WHEN 1 THEN '' ELSE 'p' || i * i % 311 END AS name,
               CASE WHEN i % 7 <> 2 THEN (i * 31 % 997 - 500) / 4e0 END AS x,
               (i * 37 % 1009)::DECIMAL(30, 2) AS wide, DATE '2024-01-01' + (i * 13 % 401)::INTEGER AS day
        FROM range(5001) t(i)
        """);
    duck.store(
        "many",
        20_000,
        """
        SELECT i AS id, (i % 1000 = 0)::INTEGER AS rare, (hash(i) >> 20)::DOUBLE AS x
        FROM range(800000) t(i)
        """);
    Files.copy(roomy.data().resolve("many.parquet"), cramped.data().resolve("many.parquet"));
  }

  @AfterAll
  static void close() {
    duck.close();
    roomy.close();
    cramped.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "median(x), quantile_cont(x, 0), quantile_cont(k, 1), quantile_cont(x, 0.123), count(*)",
        "quantile_disc(x, 0), quantile_disc(k, 0.75), quantile_disc(day, 1), quantile_disc(k > 20, 0.5)",
        "percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC), median(x) FILTER (WHERE id > 4995)",
        "quantile_disc(name, 0.5), quantile_disc(wide, 0.25), median(x), count(DISTINCT k)",
        "count(DISTINCT k), sum(DISTINCT k), count(DISTINCT name), avg(x), median(DISTINCT x)",
        "count(DISTINCT g), count(DISTINCT k) FILTER (WHERE x > 120), max(DISTINCT name)",
        "count(DISTINCT k) FILTER (WHERE x > 120), sum(DISTINCT k) FILTER (WHERE g = 1)",
        "string_agg(DISTINCT name, '' ORDER BY name), count(DISTINCT x), min(name)"
      })
  void agreesWithDuckDb(String calls) {
    for (String form :
        List.of(
            "SELECT %s FROM few",
            "SELECT %s FROM few WHERE id %% 2 = 3",
            "SELECT g, %s FROM few GROUP BY g",
            "SELECT g, %s FROM few WHERE id %% 2 = 3 GROUP BY g",
            "SELECT name, k %% 3, %s FROM few GROUP BY 1, 2")) {
      String sql = form.formatted(calls);
      Answers.assertSame(sql, roomy.query(sql).rows(), duck.rows(sql), false);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 AS one, length(name), name, k - 1, k, count(*) FROM few GROUP BY 1, 2, 3, 4, 5",
        "SELECT 'a' AS a, 'b' AS b, count(*) FROM few WHERE id % 2 = 3 GROUP BY 1, 2",
        "SELECT k, k + 1, sum(k + 1), count(DISTINCT name) FROM few GROUP BY 1, 2",
        "SELECT k, k + g, count(*) FROM few GROUP BY 1, 2",
        "SELECT k, k % 3, count(*) FROM few GROUP BY ROLLUP (k % 3, k)",
        "SELECT DISTINCT k + 1, k FROM few UNION ALL SELECT g, 0 FROM few WHERE id < 3"
      })
  void keysThatFollowFromOthersChangeNoGroup(String sql) {
    duck.assertAgrees(sql, false);
  }

  /// DuckDB breaks ties otherwise, so it is given the definition.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mode(name)                            | name | TRUE    | n DESC, v
          mode(x)                               | x    | TRUE    | n DESC, v
          mode() WITHIN GROUP (ORDER BY k DESC) | k    | TRUE    | n DESC, v DESC
          mode(k) FILTER (WHERE x > 120)        | k    | x > 120 | n DESC, v
          mode(DISTINCT name)                   | name | TRUE    | v
          """)
  void theModeIsTheFirstOfTheCommonest(String call, String value, String filter, String order) {
    String definition =
        """
        SELECT g, first(v ORDER BY %s) FILTER (WHERE n > 0)
        FROM (SELECT g, %s AS v, count(%2$s) FILTER (WHERE %s) AS n FROM few GROUP BY 1, 2) GROUP BY g
        """
            .formatted(order, value, filter);
    Answers.assertSame(
        call,
        roomy.query("SELECT g, %s FROM few GROUP BY g".formatted(call)).rows(),
        duck.rows(definition),
        false);
  }

  /// Unique keys, keys in a long cycle, and keys that first are unique and then few.
  @ParameterizedTest
  @ValueSource(strings = {"id", "id % 40000", "CASE WHEN id < 90000 THEN id ELSE id % 9 END"})
  void groupsAreTheSameWhicheverWayTheirRowsGo(String key) {
    String sql =
        """
        SELECT count(*), count(name), max(name), sum(n * n), sum(m), sum(d), sum(a) FROM (
          SELECT 'key ' || nullif(%s, 7) AS name, count(*) n, median(x) m, count(DISTINCT rare) d, arg_max(id, x) a
          FROM many WHERE id < 330000 GROUP BY 1) t
        """
            .formatted(key);
    Answers.assertSame(sql, roomy.query(sql).rows(), duck.rows(sql), true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT median(x), quantile_disc(x, 0.75), quantile_cont(id, 0.5) FROM many",
        "SELECT rare, median(x), quantile_disc(id, 0.75) FROM many GROUP BY rare",
        "SELECT rare, count(DISTINCT x), count(*) FROM many GROUP BY rare",
        "SELECT mode(CASE WHEN rare = 0 THEN x ELSE 5 END), count(*) FROM many",
        "SELECT quantile_disc(CAST(id AS VARCHAR), 0.5) FROM many WHERE id < 400000"
      })
  void oneGroupMayOutgrowTheBudget(String sql) {
    List<List<Object>> expected = duck.rows(sql);
    QueryResult result = cramped.query(sql);
    Answers.assertSame(sql, result.rows(), expected, false);
    assertThat(result.report().spilledBytes()).isPositive();
  }
}
