package dev.isinglass.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The operators against DuckDB, on inputs of many batches and splits, with room and with so little
/// memory that they spill.
class OperatorOracleTest {
  private static TestEngine roomy;
  private static TestEngine cramped;
  private static DuckDb duck;

  @BeforeAll
  static void makeTables() throws IOException {
    roomy = new TestEngine();
    cramped = new TestEngine(builder -> builder.memoryLimit(48L << 20));
    duck = new DuckDb(roomy);
    String rows =
        """
        SELECT i::BIGINT AS id,
          CASE WHEN i %% 11 > 0 THEN (hash(i, 1) %% %d)::INTEGER - 20 END AS k,
          CASE WHEN i %% 13 > 0 THEN (hash(i, 2) %% %d)::BIGINT * 1000000007 END AS sparse,
          CASE WHEN i %% 7 > 0 THEN 'tag-' || hash(i, 3) %% 37 END AS tag,
          CASE WHEN i %% 17 > 0 THEN repeat('long shared prefix ', 2) || hash(i, 4) %% %d END AS note,
          CASE WHEN i %% 5 > 0 THEN (hash(i, 5) %% 2000)::DOUBLE / 8 - 100 END AS x,
          ((hash(i, 6) %% 100000)::BIGINT * 0.01)::DECIMAL(12, 2) AS price,
          ((hash(i, 7) %% 1000)::HUGEINT * 100000000000000000000 - 7)::DECIMAL(30, 0) AS wide,
          CASE WHEN i %% 3 > 0 THEN i %% 2 = 0 END AS flag
        FROM range(%d) t(i)\
        """;
    duck.store("a", 4096, rows.formatted(3000, 5000, 4000, 21_000));
    duck.store("b", 2048, rows.formatted(4000, 5000, 4000, 5_000));
    duck.store("big", 30_000, rows.formatted(400_000, 900_000, 500_000, 700_000));
    duck.store(
        "shuffled",
        30_000,
        "SELECT id::INTEGER AS id, k FROM big WHERE id < 140000 ORDER BY hash(id)");
    duck.store(
        "gappy",
        30_000,
        "SELECT id * 3 - 70 AS id, x FROM big WHERE id < 140000 ORDER BY hash(id)");
    Files.copy(roomy.data().resolve("big.parquet"), cramped.data().resolve("big.parquet"));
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
        "SELECT count(*), count(k), sum(k), avg(k), min(k), max(sparse), sum(x), avg(x),"
            + " sum(price), avg(price), sum(wide) FROM a",
        "SELECT count(*), sum(k), min(tag), avg(x) FROM a WHERE id < 0",
        "SELECT k, count(*), sum(sparse), min(x), max(note), min(wide), bool_and(flag),"
            + " bool_or(flag) FROM a GROUP BY k",
        "SELECT sparse, count(*), sum(price) FROM a GROUP BY sparse",
        "SELECT tag, flag, k % 3, sum(wide), avg(x), stddev_samp(x), var_pop(x),  covar_pop(x, k)"
            + " FROM a GROUP BY 1, 2, 3",
        "SELECT note, x, wide, count(*) FROM a GROUP BY 1, 2, 3",
        "SELECT tag, count(DISTINCT k), sum(DISTINCT k), count(DISTINCT note), count(*) FILTER"
            + " (WHERE flag) FROM a GROUP BY tag",
        "SELECT count(DISTINCT k), count(DISTINCT tag), median(x) FROM a",
        "SELECT count(*), sum(DISTINCT k) FILTER (WHERE flag), min(note), avg(DISTINCT x), count(DISTINCT flag) FILTER (WHERE flag), max(DISTINCT tag), covar_pop(DISTINCT k, k) FROM a",
        "SELECT count(DISTINCT k), count(*), sum(DISTINCT x) FROM a WHERE id % 2 = 7",
        "SELECT tag, median(x), percentile_disc(0.3) WITHIN GROUP (ORDER BY k),"
            + " percentile_cont(0.9) WITHIN GROUP (ORDER BY x DESC) FROM a GROUP BY tag",
        "SELECT k, string_agg(tag, '+' ORDER BY id DESC), array_agg(sparse ORDER BY id) FROM a"
            + " GROUP BY k",
        "SELECT tag, corr(x, k), covar_samp(x, k) FROM a GROUP BY tag",
        "SELECT tag FROM a UNION SELECT note FROM b",
      })
  void aggregates(String sql) {
    duck.assertAgrees(sql, false);
  }

  @TestFactory
  Stream<DynamicTest> joins() {
    List<String> conditions =
        List.of(
            "a.id = b.id",
            "a.k = b.k",
            "a.sparse = b.sparse",
            "a.note = b.note AND a.flag = b.flag",
            "a.k = b.k AND a.x < b.x",
            "a.id = b.id AND a.x + b.x > 0",
            "a.x = b.x AND a.wide = b.wide",
            "a.sparse IS NOT DISTINCT FROM b.sparse AND a.k IS NOT DISTINCT FROM b.k");
    List<String> forms =
        List.of(
            "SELECT a.id, b.id, b.tag FROM a JOIN b ON %s",
            "SELECT a.id, b.id, b.note FROM a LEFT JOIN b ON %s",
            "SELECT a.id, a.tag, b.id FROM a RIGHT JOIN b ON %s",
            "SELECT a.id, b.id FROM a FULL JOIN b ON %s",
            "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE %s)",
            "SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE %s)",
            "SELECT id FROM b WHERE EXISTS (SELECT 1 FROM a WHERE %s)",
            "SELECT id FROM b WHERE NOT EXISTS (SELECT 1 FROM a WHERE %s)",
            "SELECT id, EXISTS (SELECT 1 FROM b WHERE %s) FROM a");
    return forms.stream()
        .flatMap(form -> conditions.stream().map(form::formatted))
        .map(sql -> DynamicTest.dynamicTest(sql, () -> duck.assertAgrees(sql, false)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT p.id, q.id FROM (SELECT * FROM b WHERE id < 40) p FULL JOIN b q ON p.k > q.k +"
            + " 3000",
        "SELECT count(*), sum(a.id + b.id) FROM a JOIN b ON a.tag = b.tag",
        "SELECT count(*), count(big.id), sum(big.id % 7 * d.k) FROM big FULL JOIN shuffled d ON"
            + " big.k = d.id",
        "SELECT count(*), sum(d.id), count(d.x), sum(big.id % 7 * d.x) FROM big LEFT JOIN gappy d ON big.id = d.id",
        "SELECT count(*), sum(d.id) FROM big LEFT JOIN shuffled d ON big.k = d.id",
        "SELECT a.id, b.note FROM a LEFT JOIN (SELECT * FROM b WHERE id < 0) b ON a.k = b.k",
        "SELECT id, k IN (SELECT b.k FROM b WHERE b.tag = a.tag AND b.id < 300) FROM a",
      })
  void joinsOfOtherShapes(String sql) {
    duck.assertAgrees(sql, false);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM a ORDER BY k, id",
        "SELECT id FROM a ORDER BY note DESC NULLS LAST, x NULLS FIRST, id",
        "SELECT id FROM a ORDER BY tag, flag DESC, wide, price DESC, id",
        "SELECT id, note FROM a ORDER BY sparse DESC, id LIMIT 10",
        "SELECT id FROM a ORDER BY note, id DESC LIMIT 5000 OFFSET 4090",
        "SELECT id FROM a ORDER BY wide DESC, x, id LIMIT 33",
        "SELECT id FROM a WHERE k % 50 = 1 LIMIT 100 OFFSET 70",
        "SELECT id FROM a OFFSET 20000",
      })
  void orders(String sql) {
    duck.assertAgrees(sql, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " LIMIT 7", " LIMIT 9000"})
  void tiesKeepFileOrder(String limit) {
    List<List<Object>> expected =
        duck.rows("SELECT id FROM a ORDER BY tag DESC NULLS LAST, id" + limit);
    for (QueryOptions mode : TestEngine.MODES) {
      Answers.assertSame(
          mode.toString(),
          roomy.query("SELECT id FROM a ORDER BY tag DESC NULLS LAST" + limit, mode).rows(),
          expected,
          true);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, note FROM big ORDER BY k DESC, id",
        "SELECT id FROM big ORDER BY note, id LIMIT 200000",
        "SELECT id, length(padded) FROM (SELECT id, repeat(tag, 60) AS padded FROM big WHERE id <"
            + " 500000 ORDER BY sparse, id LIMIT 400000) t",
        "SELECT count(*), count(q.id), max(q.note) FROM big p FULL JOIN (SELECT id, note, CASE WHEN"
            + " id < 9 THEN id END AS rare FROM big) q ON p.id = q.rare",
        "SELECT count(*), sum(n), sum(s), max(m), sum(length(note)) FROM (SELECT note, count(*) n,"
            + " sum(k) s, max(tag) m FROM big GROUP BY note) t",
        "SELECT count(*), sum(n), sum(m) FROM (SELECT sparse, count(DISTINCT tag) n, median(x) m,"
            + " min(note) AS low FROM big GROUP BY sparse) t WHERE low > ''",
        "SELECT count(*), count(p.id), count(q.id), sum(p.id - q.id), max(q.note) FROM big p FULL"
            + " JOIN big q ON p.sparse = q.sparse AND p.note < q.note",
        "SELECT count(*), count(DISTINCT note), sum(x), count(DISTINCT sparse) FROM big",
      })
  void spills(String sql) throws IOException {
    List<List<Object>> expected = duck.rows(sql);
    Answers.assertSame(sql, roomy.query(sql).rows(), expected, true);
    QueryResult result = cramped.query(sql, QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    Answers.assertSame(sql, result.rows(), expected, true);
    assertThat(result.report().spilledBytes()).isPositive();
    assertThat(result.report().offload())
        .filteredOn(decision -> decision.operator() != OffloadDecision.Operator.FILTER)
        .noneMatch(decision -> decision.outcome() == OffloadDecision.Outcome.TAKEN);
    assertThat(cramped.state().resolve("spill")).isEmptyDirectory();
  }

  /// By `tag` alone there would be ten billion pairs.
  @ParameterizedTest
  @ValueSource(strings = {"JOIN", "LEFT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN"})
  void anEqualityThatCanFailStillNarrowsAJoin(String join) {
    duck.assertAgrees(
        "SELECT count(*), sum(p.id) FROM big p %s big q ON p.tag = q.tag AND p.k * 2 = q.k + 1"
            .formatted(join),
        false);
  }

  /// Only the rows without a tag divide by zero, and they have no match.
  @ParameterizedTest
  @ValueSource(strings = {"p", "q"})
  void suchAnEqualityFailsOnlyOnRowsThatMatch(String side) {
    String sql =
        "SELECT count(*), sum(p.id - q.id) FROM a p JOIN b q ON coalesce(p.tag, 'p') = coalesce(q.tag, 'q') AND %s.k = %s.k + 0 / %s"
            .formatted(side.equals("p") ? "q" : "p", side, "%s");
    String divisor = "(CASE WHEN %1$s.id < 4000 THEN %1$s.id %% %2$d ELSE 1 END)";

    Answers.assertSame(
        sql,
        roomy.query(sql.formatted(divisor.formatted(side, 7))).rows(),
        duck.rows(sql.formatted("1")),
        false);
    assertThatThrownBy(() -> roomy.query(sql.formatted(divisor.formatted(side, 5))))
        .hasMessageContaining("zero");
  }

  @Test
  void aQueryThatCannotSpillFailsAlone() throws IOException {
    try (TestEngine engine = new TestEngine(builder -> builder.memoryLimit(48L << 20))) {
      duck.store(
          "gappy",
          30_000,
          "SELECT id * 3 - 70 AS id, x FROM big WHERE id < 140000 ORDER BY hash(id)");
      Files.copy(roomy.data().resolve("big.parquet"), engine.data().resolve("big.parquet"));
      Files.writeString(engine.state().resolve("spill"), "a file where the folder should be");
      for (String sql :
          List.of(
              "SELECT * FROM big ORDER BY note",
              "SELECT string_agg(repeat(note, 4), '') FROM big")) {
        assertThatThrownBy(() -> engine.query(sql))
            .isInstanceOfSatisfying(
                IsinglassException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT));
      }
      assertThat(engine.query("SELECT max(id) FROM big").rows()).containsExactly(List.of(699_999L));
    }
  }
}
