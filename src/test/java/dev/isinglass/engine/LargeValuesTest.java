package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.TestEngine;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Large strings, lists and series, under a budget that a whole batch of them would not fit in.
class LargeValuesTest {
  private static TestEngine tested;

  @BeforeAll
  static void start() {
    tested = new TestEngine(builder -> builder.memoryLimit(64L << 20));
    tested.store(
        "people", 5000, "SELECT n, 'name' || n AS name FROM generate_series(1000, 2999) n");
  }

  @AfterAll
  static void stop() {
    tested.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT sum(cardinality(string_to_array(repeat(name || ' ', 2000), ' '))) FROM people; 4002000
          SELECT count(*) FROM people WHERE length(repeat(name, 10000)) > n; 2000
          SELECT length(max(repeat(name, 10000))) FROM people WHERE n < 1200; 80000
          SELECT length(max(repeat(name, 10000))) FROM people; 80000
          SELECT count(*) FROM people a JOIN people b ON a.n = b.n AND length(repeat(a.name, 10000) || b.name) > 0; 2000
          SELECT sum(cardinality(l) + x) FROM (SELECT array_agg(n) l FROM generate_series(1, 20000) n), unnest(l) u(x); 600010000
          SELECT sum(l[n]) FROM (SELECT array_agg(n ORDER BY n) l FROM generate_series(1, 50000) n), generate_series(1, 50000) n; 1250025000
          SELECT count(*) FROM people WHERE repeat('name1000', 100000) > name; 1
          SELECT count(*) FROM generate_series(1, 3000000); 3000000
          SELECT count(*) FROM people, generate_series(1, n * 1500) WHERE n = 1000; 1500000
          SELECT count(*) FROM generate_series(TIMESTAMP '2020-01-01', TIMESTAMP '2020-01-15', INTERVAL '1' SECOND); 1209601
          SELECT n FROM generate_series(7, 9000000000000000000) n LIMIT 1; 7
          """)
  void answersInLittleMemory(String sql, long expected) {
    QueryResult result = tested.query(sql);
    assertThat(((Number) result.rows().getFirst().getFirst()).longValue()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT count(*) FROM generate_series(1, 1000000)
          SELECT count(*) FROM generate_series(0.5, 100000.5, 0.5)
          SELECT count(*) FROM unnest(string_to_array(repeat('a ', 100000), ' '))
          SELECT count(*) FROM people WHERE name <> repeat('x', 1000000)
          """)
  void largeConstantsAreNotSpeltOutInThePlan(String sql) {
    assertThat(tested.query(sql).report().plan()).hasSizeLessThan(1000);
  }

  @Test
  void aSeriesEndsAtTheEdgeOfItsType() {
    assertThat(column("generate_series(9223372036854775806, 9223372036854775807)"))
        .containsExactly(Long.MAX_VALUE - 1, Long.MAX_VALUE);
    assertThat(column("generate_series(2147483640, 2147483647, 5)"))
        .containsExactly(2147483640L, 2147483645L);
    assertThat(column("generate_series(100000000000000000000.5, 99999999999999999999, -1)"))
        .containsExactly(
            new BigDecimal("100000000000000000000.5"), new BigDecimal("99999999999999999999.5"));
    assertThat(column("generate_series(DATE '2021-01-31', DATE '2021-03-31', INTERVAL '1' MONTH)"))
        .containsExactly(
            LocalDateTime.parse("2021-01-31T00:00"),
            LocalDateTime.parse("2021-02-28T00:00"),
            LocalDateTime.parse("2021-03-28T00:00"));
  }

  @Test
  void nestedZerosKeepTheirSignAndAreEqual() {
    tested.store(
        "zeros", 10, "SELECT ARRAY[ROW(CAST(z AS DOUBLE))] l FROM (VALUES ('0'), ('-0')) t(z)");
    assertThat(tested.query("SELECT l FROM zeros").rows().toString())
        .isEqualTo("[[[[0.0]]], [[[-0.0]]]]");
    assertThat(tested.query("SELECT count(*) FROM zeros GROUP BY l").rows())
        .containsExactly(List.of(2L));
    for (String condition : List.of("a.l = b.l", "(a.l = b.l) IS NOT FALSE")) {
      assertThat(tested.query("SELECT count(*) FROM zeros a, zeros b WHERE " + condition).rows())
          .containsExactly(List.of(4L));
    }
  }

  private static List<Object> column(String from) {
    return tested.query("SELECT * FROM " + from).rows().stream().map(List::getFirst).toList();
  }
}
