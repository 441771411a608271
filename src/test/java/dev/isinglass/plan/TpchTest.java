package dev.isinglass.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TpchTest {
  private static TestEngine engine;
  private static DuckDb duck;

  @BeforeAll
  static void generate() {
    engine = new TestEngine();
    Tpch.write(engine.data(), 0.01);
    duck = new DuckDb(engine);
    Tpch.tables().forEach(duck::share);
  }

  @AfterAll
  static void close() {
    duck.close();
    engine.close();
  }

  @TestFactory
  Stream<DynamicTest> everyQueryGivesTheAnswerOfDuckDb() {
    return IntStream.rangeClosed(1, Tpch.QUERIES)
        .mapToObj(number -> DynamicTest.dynamicTest("Q" + number, () -> check(Tpch.query(number))));
  }

  private static void check(String sql) {
    assertThat(duck.rows(sql)).isNotEmpty();
    duck.assertAgrees(sql, true);
  }

  /// Only a sub-query's single row, or the two cases of a NOT IN, may be joined without a key.
  @Test
  void noQueryMultipliesTables() {
    Set<Integer> withSmallLoop = Set.of(11, 16, 22);
    for (int number = 1; number <= Tpch.QUERIES; number++) {
      String plan = engine.query(Tpch.query(number)).report().plan();
      assertThat(
              plan.lines()
                  .filter(line -> line.contains("NestedLoopJoin") || line.contains("IndexJoin")))
          .as(plan)
          .hasSize(withSmallLoop.contains(number) ? 1 : 0);
    }
  }
}
