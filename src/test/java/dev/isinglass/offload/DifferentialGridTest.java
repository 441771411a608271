package dev.isinglass.offload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.expr.SqlText;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Runs each query in the engine and on a device, requires the same answer, and requires that the
/// device really ran. `metal` is the emulator, unless `-Disinglass.test.gpu=true` makes it this
/// Mac's GPU.
class DifferentialGridTest {
  /// Around a threadgroup, around a batch, and several blocks.
  private static final List<Integer> SIZES =
      List.of(0, 1, 2, 255, 256, 257, 1023, 1025, 2049, 4097, 9000);

  private record Case(String sql, OffloadDecision.Operator operator, boolean ordered, int rows) {}

  private static TestEngine engine;
  private static List<Case> cases;

  @BeforeAll
  static void makeTables() throws IOException {
    engine =
        new TestEngine(builder -> builder.devices(List.of(TestDevices.metal(), TestDevices.cpu())));
    cases = new ArrayList<>();
    GridTables.store(engine, "partners", 40, 0.1, false);
    for (int rows : SIZES) {
      for (double nulls : new double[] {0, 0.1, 1}) {
        for (boolean skewed : nulls == 1 ? List.of(false) : List.of(false, true)) {
          String table = "t_%d_%d_%s".formatted(rows, (int) (nulls * 100), skewed);
          GridTables.store(engine, table, rows, nulls, skewed);
          for (int key = 0; key < GridTables.KEYS.size(); key++) {
            addCases(
                table,
                rows,
                GridTables.KEYS.get(key),
                GridTables.KEYS.get((key + 3) % GridTables.KEYS.size()).name());
          }
        }
      }
    }
  }

  private static void addCases(String table, int rows, GridTables.Key column, String second) {
    String key = column.name();
    BiConsumer<OffloadDecision.Operator, String> add =
        (operator, sql) ->
            cases.add(
                new Case(
                    sql.replace("$t", table).replace("$k", key).replace("$2", second),
                    operator,
                    operator != OffloadDecision.Operator.AGGREGATE
                        && operator != OffloadDecision.Operator.JOIN,
                    rows));
    for (String order :
        List.of("ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST")) {
      add.accept(OffloadDecision.Operator.SORT, "SELECT id, $k FROM $t ORDER BY $k " + order);
    }
    add.accept(OffloadDecision.Operator.SORT, "SELECT id, x, word FROM $t ORDER BY $k DESC, $2");
    add.accept(OffloadDecision.Operator.TOP_K, "SELECT id FROM $t ORDER BY $k, $2 DESC LIMIT 300");
    add.accept(
        OffloadDecision.Operator.AGGREGATE,
        "SELECT min(id), $k, count(*), count(n), sum(n), avg(n), sum(x), max(f64), min(f32),"
            + " sum(money), min(word), max(phrase) FROM $t GROUP BY $k");
    add.accept(OffloadDecision.Operator.AGGREGATE, "SELECT DISTINCT $k, $2 FROM $t");
    String literal = SqlText.literal(column.ordinary().apply(0), column.type());
    add.accept(
        OffloadDecision.Operator.FILTER,
        "SELECT id, $k FROM $t WHERE $k > %s OR ($2 IS NULL AND id < 300)".formatted(literal));
    add.accept(
        OffloadDecision.Operator.FILTER,
        "SELECT id FROM $t WHERE NOT ($k <= %s AND n > id) OR f64 <> f32".formatted(literal));
    if (!column.type().kind().isFloat() && !key.equals("flag")) {
      String type = List.of("INNER", "LEFT", "RIGHT").get(cases.size() % 3);
      add.accept(
          OffloadDecision.Operator.JOIN,
          "SELECT a.id, b.id, b.word FROM $t a %s JOIN partners b ON a.$k = b.$k".formatted(type));
    }
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void cpuAgreesWithTheEngine() {
    assertThat(compare("cpu", cases)).isGreaterThanOrEqualTo(5000);
  }

  @Test
  void metalAgreesWithTheEngine() {
    // The emulator runs one fiber at a time, so it gets a seeded share with few large tables.
    SplittableRandom random = new SplittableRandom(4);
    boolean gpu = Boolean.getBoolean("isinglass.test.gpu");
    List<Case> share =
        cases.stream()
            .filter(query -> gpu || random.nextDouble() < (query.rows() > 2000 ? 0.06 : 0.28))
            .toList();
    assertThat(compare("metal", share)).isGreaterThanOrEqualTo(1000);
  }

  /// Returns how many of the queries the device ran: all, but for those with nothing to work on.
  private static int compare(String device, List<Case> queries) {
    int ran = 0;
    for (Case query : queries) {
      QueryResult expected = engine.query(query.sql(), QueryOptions.PLAIN);
      QueryResult actual =
          engine.query(
              query.sql(), QueryOptions.PLAIN.withOffload(OffloadMode.ALL).withDevice(device));
      Answers.assertSame(
          query.sql() + " on " + device, actual.rows(), expected.rows(), query.ordered());
      boolean taken =
          actual.report().offload().stream()
              .anyMatch(
                  node ->
                      node.operator() == query.operator()
                          && node.outcome() == OffloadDecision.Outcome.TAKEN
                          && device.equals(node.device()));
      assertThat(taken || query.rows() == 0)
          .as("%s: %s", query.sql(), actual.report().offload())
          .isTrue();
      ran += taken ? 1 : 0;
    }
    System.out.println(
        device
            + " ran "
            + ran
            + " of "
            + queries.size()
            + " queries, and agreed with the engine on all");
    return ran;
  }
}
