package dev.isinglass.exec.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.JoinReport.Method;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Random joins over edge values give the cross product's answer, and raise no error that it does
/// not. `-Djoins.count=100000` makes a long run, and `-Djoins.seed` another one.
class JoinPropertyTest {
  private static final int COUNT = Integer.getInteger("joins.count", 300);
  private static final long SEED = Long.getLong("joins.seed", 1);
  private static final int JOINS_PER_TABLES = 40;

  @Test
  void anIndexGivesTheCrossProductsAnswer() {
    Map<Method, Integer> methods = new EnumMap<>(Method.class);
    int compared = 0;
    int pruned = 0;
    try (TestEngine engine = new TestEngine().withExamples()) {
      engine.engine().plugins().install(TestPlugins.jar("centres", "1", RandomJoins.NEAR_CENTRE));
      for (long seed = SEED; compared < COUNT; seed++) {
        RandomJoins random = new RandomJoins(seed * 0x9E3779B97F4A7C15L);
        engine.store("a", 24, RandomJoins.SCHEMA, random.table());
        engine.store("b", 24, RandomJoins.SCHEMA, random.table());
        for (int join = 0; join < JOINS_PER_TABLES; join++) {
          String sql = random.query();
          QueryResult expected;
          try {
            expected = engine.query(sql, QueryOptions.PLAIN);
          } catch (IsinglassException failure) {
            // An index may skip the pair that fails.
            assertThat(failure.code()).as("%s: %s", sql, failure).isEqualTo(ErrorCode.ARITHMETIC);
            continue;
          }
          String what = "With -Djoins.seed=" + seed + ": " + sql;
          QueryResult actual = run(engine, sql, what);
          Answers.assertSame(what, actual.rows(), expected.rows(), false);
          assertThat(expected.report().joins())
              .as(what)
              .allMatch(plain -> plain.condition() == null);
          actual.report().joins().forEach(used -> methods.merge(used.method(), 1, Integer::sum));
          pruned += rowsRead(actual) < rowsRead(expected) ? 1 : 0;
          if (++compared % 5000 == 0) {
            System.out.printf("Compared %d joins so far%n", compared);
          }
        }
      }
    }
    System.out.printf("Compared %d joins: %s; %d read fewer rows%n", compared, methods, pruned);
    assertThat(methods.get(Method.INDEX)).isGreaterThan(COUNT / 5);
    assertThat(methods.get(Method.NEAREST)).isGreaterThan(COUNT / 8);
    assertThat(pruned).isGreaterThan(COUNT / 20);
  }

  private static QueryResult run(TestEngine engine, String sql, String what) {
    try {
      return engine.query(sql);
    } catch (IsinglassException failure) {
      throw new AssertionError(what, failure);
    }
  }

  private static long rowsRead(QueryResult result) {
    return result.report().scans().stream().mapToLong(scan -> scan.rows().read()).sum();
  }
}
