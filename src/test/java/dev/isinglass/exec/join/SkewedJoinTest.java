package dev.isinglass.exec.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryResult;
import dev.isinglass.testing.TestEngine;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Joins whose stored side has one key in most of its rows, which alone are more than the budget.
class SkewedJoinTest {
  /// `l` has the keys 1 to 200,000. `r` has 7 in nine rows of ten, and else a multiple of 20 up to
  /// 400,000. The planner takes them for equally long, and stores `r`.
  private static final String TABLES =
      """
      WITH l AS (SELECT n AS k FROM generate_series(1, 200000) n),
        r AS (SELECT n, CASE WHEN n % 10 > 0 THEN 7 ELSE 2 * n END AS k, lpad('', 150, 'x') || n AS note
          FROM generate_series(1, 200000) n)
      """;

  private static final TestEngine TESTED =
      new TestEngine(builder -> builder.memoryLimit(32L << 20));

  @AfterAll
  static void stop() {
    TESTED.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT count(*) FROM l JOIN r ON l.k = r.k AND length(note) > l.k % 9; 190000
          SELECT count(*) FROM l LEFT JOIN r ON l.k = r.k AND length(note) > l.k % 9; 379999
          SELECT count(*) FROM l RIGHT JOIN r ON l.k = r.k AND length(note) > l.k % 9; 200000
          SELECT count(*) FROM l FULL JOIN r ON l.k = r.k AND length(note) > l.k % 9; 389999
          SELECT count(*) FROM l LEFT JOIN r ON l.k = r.k AND length(note) + l.k = 158; 200008
          SELECT count(*) FROM l WHERE EXISTS (FROM r WHERE l.k = r.k AND length(note) > l.k % 9); 10001
          SELECT count(*) FROM l WHERE NOT EXISTS (FROM r WHERE l.k = r.k AND length(note) + l.k = 158); 199999
          SELECT count(*) FILTER (WHERE found) FROM (SELECT EXISTS (FROM r WHERE l.k = r.k AND ends_with(note, 'x' || l.k)) AS found FROM l); 1
          """)
  void answers(String sql, long expected) {
    QueryResult result = TESTED.query(TABLES + sql);
    assertThat(result.rows().getFirst()).containsExactly(expected);
    assertThat(result.report().spilledBytes()).isPositive();
  }
}
