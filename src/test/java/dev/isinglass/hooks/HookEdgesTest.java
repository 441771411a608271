package dev.isinglass.hooks;

import static dev.isinglass.hooks.TestFunctions.real;
import static dev.isinglass.sdk.Expr.literal;
import static dev.isinglass.sdk.SqlType.BIGINT;
import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.INTEGER;
import static dev.isinglass.sdk.SqlType.TIMESTAMP_TZ;
import static dev.isinglass.sdk.SqlType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Hooks at the ends of their types. The table has two row groups, and its last row is extreme.
class HookEdgesTest {
  private static final Instant START = Instant.parse("2021-01-01T00:00:00Z");

  @TempDir static Path data;
  private static Lab lab;

  @BeforeAll
  static void open() {
    ParquetFixtures.write(
        data.resolve("t.parquet"),
        Schema.of(
            new Field("id", DataType.INTEGER),
            new Field("i", DataType.INTEGER),
            new Field("b", DataType.BIGINT),
            new Field("x", DataType.DOUBLE),
            new Field("s", DataType.VARCHAR),
            new Field("z", DataType.TIMESTAMP_TZ)),
        2,
        List.of(
            List.of(1L, 1L, 1L, 1.0, "a", Instant.EPOCH),
            List.of(2L, 2L, 2L, 2.0, "b", Instant.EPOCH),
            List.of(3L, -3L, 5L, 80.0, "c", START),
            List.of(4L, (long) Integer.MIN_VALUE, Long.MAX_VALUE, 95.0, "😀", START)));
    lab = new Lab(data, functions());
  }

  @AfterAll
  static void close() {
    lab.close();
  }

  private static ScalarFunction[] functions() {
    Expr largest = literal(Integer.MAX_VALUE);
    return new ScalarFunction[] {
      TestFunctions.AREA_ABOVE,
      TestFunctions.NEXT,
      ScalarFunction.named("huge")
          .args(INTEGER)
          .returns(BOOLEAN)
          .implies(args -> Implication.exact(new Expr.Call("abs", args).greaterThan(largest)))
          .ofLongPredicate(i -> Math.abs(i) > Integer.MAX_VALUE),
      ScalarFunction.named("recent")
          .args(TIMESTAMP_TZ)
          .returns(BOOLEAN)
          .propagate(
              (wanted, _) ->
                  wanted.mayBeFalse()
                      ? Optional.empty()
                      : Optional.of(List.of(Interval.of(TIMESTAMP_TZ, START, Instant.MAX))))
          .ofRow(row -> !((Instant) row.getFirst()).isBefore(START)),
      ScalarFunction.named("any_text")
          .args(VARCHAR)
          .returns(BOOLEAN)
          .implies(args -> Implication.necessary(args.getFirst().lessThan(literal("\uDFFF"))))
          .ofRow(_ -> true),
      real("doubled").validRange(0, Interval.of(-90.0, 90.0)).increasing().ofDouble(x -> 2 * x),
      ScalarFunction.named("rising")
          .args(BIGINT)
          .returns(INTEGER)
          .increasing()
          .ofLong(Math::toIntExact),
      ScalarFunction.named("bounded")
          .args(BIGINT)
          .returns(BIGINT)
          .bounds(args -> Optional.of(args.getFirst().add(Interval.point(1))))
          .ofLong(Math::incrementExact)
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          test_area_above(i, i, 3000000000) | [4]
          huge(i)                           | [4]
          recent(z)                         | [3, 4]
          test_next(i) > 2                  | [2]
          NOT test_next(i) > 0              | [3, 4]
          """)
  void aHookPrunesAndLosesNoRow(String filter, String ids) {
    Lab.Answer answer = lab.checked("SELECT id FROM t WHERE " + filter);

    assertThat(answer.column()).hasToString(ids);
    assertThat(answer.rowGroupsRead()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          doubled(x) IS NOT NULL        | outside its valid range
          rising(b) <> 0                | overflow
          bounded(b) > 3                | overflow
          test_next(b) > 3              | overflow
          coalesce(b + 1, 5) > 3        | out of range
          (b + 1 > 3) IS NOT FALSE      | out of range
          example_or_zero(b + 1) <> 0   | out of range
          """)
  void aRowOnWhichTheFilterFailsIsNeverReturned(String filter, String error) {
    assertThatThrownBy(() -> lab.run("SELECT id FROM t WHERE " + filter))
        .hasMessageContaining(error);
  }

  @Test
  void aRuleWithHalfACharacterIsNonsense() {
    Lab.Answer answer = lab.checked("SELECT id FROM t WHERE any_text(s)");

    assertThat(answer.rows()).hasSize(4);
    assertThat(answer.outcomes()).containsExactly(Outcome.FAILED);
  }
}
