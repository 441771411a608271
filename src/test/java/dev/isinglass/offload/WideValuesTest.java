package dev.isinglass.offload;

import static dev.isinglass.report.OffloadDecision.Operator.AGGREGATE;
import static dev.isinglass.report.OffloadDecision.Operator.FILTER;
import static dev.isinglass.report.OffloadDecision.Outcome.HANDBACK;
import static dev.isinglass.report.OffloadDecision.Outcome.TAKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Filters and extremes over values of several words, and comparisons across types, on both
/// devices.
class WideValuesTest {
  /// They end before, at and after a word's end, and past the words that an extreme reduces.
  private static final List<String> TEXTS =
      List.of(
          "''",
          "'a'",
          "'ü'",
          "'1234567'",
          "'12345678'",
          "'1234567ü'",
          "'1234568'",
          "'" + "p".repeat(28) + "'",
          "'" + "p".repeat(40) + "b'",
          "'" + "p".repeat(40) + "a'",
          "'" + "p".repeat(40) + "c'");

  private static final List<String> DECIMALS =
      List.of("0", "-1", "1", "9223372036854775808", "18446744073709551616", "-1e25");

  private static TestEngine engine;

  @BeforeAll
  static void makeTables() {
    engine =
        new TestEngine(builder -> builder.devices(List.of(TestDevices.metal(), TestDevices.cpu())));
    String values =
        IntStream.range(0, TEXTS.size())
            .mapToObj(
                i ->
                    "(%d, %s, CAST('%s' AS DECIMAL(38, 0)))"
                        .formatted(i, TEXTS.get(i), DECIMALS.get(i % DECIMALS.size())))
            .collect(Collectors.joining(", ", "(VALUES (-1, NULL, NULL), ", ") v(i, s, d)"));
    engine.store("each_value", 100, "SELECT * FROM " + values);
    engine.store(
        "pairs",
        100,
        "SELECT a.i, b.i AS j, a.s, b.s AS t, a.d, b.d AS e, b.i / 2e0 AS x"
            + " FROM each_value a, each_value b");
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"=", "<>", "<", "<=", ">", ">="})
  void comparesColumnsAndLiterals(String operator) {
    for (String form :
        List.of("s ? t", "NOT s ? t", "d ? e", "9223372036854775808 ? d", "i ? x", "i ? 2.5")) {
      expect("SELECT i, j FROM pairs WHERE " + form.replace("?", operator), FILTER, TAKEN);
    }
    for (String text : TEXTS) {
      expect("SELECT i FROM each_value WHERE s " + operator + text, FILTER, TAKEN);
    }
  }

  @Test
  void comparesStringsInAListUnderTheDeepestNesting() {
    String predicate = "s IN ('a', " + TEXTS.getLast() + ", '1234567ü', '')";
    for (int depth = 0; depth < 13; depth++) {
      predicate =
          (depth % 2 == 0 ? "j = %d OR (%s)" : "j <> %d AND (%s)").formatted(depth, predicate);
    }
    expect("SELECT i, j FROM pairs WHERE " + predicate, FILTER, TAKEN);
  }

  @Test
  void handsBackAComparisonOfTwoVeryLongStrings() {
    engine.store("essays", 100, "SELECT repeat(s, 20) AS s, repeat(t, 20) AS t FROM pairs");
    expect("SELECT s FROM essays WHERE s < t", FILTER, HANDBACK);
    expect("SELECT s FROM essays WHERE s < 'pq'", FILTER, TAKEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"j <= i", "j >= i", "j BETWEEN i - 2 AND i AND j < 8"})
  void findsExtremes(String rows) {
    expect(
        "SELECT i, min(t), max(t), min(e), max(e) FROM pairs WHERE " + rows + " GROUP BY i",
        AGGREGATE,
        TAKEN);
  }

  @Test
  void findsExtremesAcrossWorkers() {
    try (DuckDb duck = new DuckDb(engine)) {
      duck.store(
          "many",
          30_000,
          "SELECT i % 999 AS k, nullif('prefix ' || hash(i) % 50, 'prefix 9') AS s FROM range(70001) t(i)");
    }
    String sql = "SELECT k, min(s), max(s) FROM many GROUP BY k";
    QueryResult actual =
        engine.query(sql, QueryOptions.PLAIN.withOffload(OffloadMode.ALL).withDevice("cpu"));
    Answers.assertSame(sql, actual.rows(), engine.query(sql, QueryOptions.PLAIN).rows(), false);
    assertThat(actual.report().offload()).anyMatch(node -> node.outcome() == TAKEN);
  }

  private static void expect(
      String sql, OffloadDecision.Operator operator, OffloadDecision.Outcome outcome) {
    QueryResult expected = engine.query(sql, QueryOptions.PLAIN);
    for (String device : List.of("cpu", "metal")) {
      QueryResult actual =
          engine.query(sql, QueryOptions.PLAIN.withOffload(OffloadMode.ALL).withDevice(device));
      Answers.assertSame(sql + " on " + device, actual.rows(), expected.rows(), false);
      assertThat(actual.report().offload())
          .as(sql)
          .anyMatch(node -> node.operator() == operator && node.outcome() == outcome);
    }
  }
}
