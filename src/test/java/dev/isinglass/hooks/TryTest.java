package dev.isinglass.hooks;

import static dev.isinglass.sdk.Expr.literal;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Volatility;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `TRY` around plugins. In the table `line`, `x` runs from 0 to 9,999 in ten row groups.
class TryTest {
  private static final int ROWS = 10_000;
  private static final Interval VALID = Interval.of(0.0, 9499.0);

  @TempDir static Path data;

  @BeforeAll
  static void writeTable() {
    ParquetFixtures.write(
        data.resolve("line.parquet"),
        Schema.of(new Field("x", DataType.DOUBLE)),
        ROWS / 10,
        LongStream.range(0, ROWS).mapToObj(x -> List.of((double) x)).toList());
  }

  private static ScalarFunction.Builder named(String name) {
    return ScalarFunction.named(name).args(DOUBLE).returns(DOUBLE);
  }

  @Test
  void noHookHidesARowOutsideTheValidRange() {
    List<ScalarFunction> functions =
        List.of(
            named("f").validRange(0, VALID).increasing().ofDouble(x -> x + 1),
            named("f")
                .validRange(0, VALID)
                .implies(args -> Implication.exact(args.getFirst().add(literal(1.0))))
                .ofDouble(x -> x + 1),
            named("f")
                .bounds(args -> Optional.of(args.getFirst().add(Interval.point(1.0))))
                .ofDouble(x -> failIf(x >= 9500, x + 1)));
    for (ScalarFunction function : functions) {
      try (Lab lab = new Lab(data, function)) {
        assertThat(lab.checked("SELECT count(TRY(f(x))) FROM line").column())
            .containsExactly(9500L);
        assertThat(lab.checked("SELECT count(*) FROM line WHERE TRY(f(x)) IS NULL").column())
            .containsExactly(500L);
        assertThat(
                lab.checked("SELECT count(*) FROM line WHERE coalesce(TRY(f(x)), -1) < 0").column())
            .containsExactly(500L);
        Lab.Answer last = lab.checked("SELECT count(*) FROM line WHERE TRY(f(x)) > 9100");
        assertThat(last.column()).containsExactly(400L);
        assertThat(last.rowGroupsRead()).isEqualTo(1);
        assertThat(lab.checked("SELECT count(*) FROM line WHERE TRY(f(x) > 9100)").rowGroupsRead())
            .isEqualTo(1);
      }
    }
  }

  @Test
  void theWorkIsLinearHoweverManyRowsFail() {
    for (int gap : List.of(1, 2, 7, 100, 3000)) {
      AtomicLong rowsOffered = new AtomicLong();
      ScalarFunction seen =
          named("seen")
              .ofDouble(
                  x -> {
                    rowsOffered.incrementAndGet();
                    return x;
                  });
      try (Lab lab = new Lab(data, seen)) {
        assertThat(
                lab.run("SELECT count(*) - count(TRY(ln(seen(x) % " + gap + "))) FROM line")
                    .column())
            .containsExactly((long) Math.ceilDiv(ROWS, gap));
        assertThat(rowsOffered.get()).as("every %d rows", gap).isBetween((long) ROWS, 6L * ROWS);
      }
    }
  }

  @Test
  void aVolatileCallRunsOnceForEachRow() {
    AtomicLong calls = new AtomicLong();
    ScalarFunction flaky =
        named("flaky")
            .volatility(Volatility.VOLATILE)
            .ofDouble(x -> failIf(calls.incrementAndGet() % 4 == 0, x));
    try (Lab lab = new Lab(data, flaky)) {
      assertThat(lab.run("SELECT count(TRY(flaky(x))) FROM line").column()).containsExactly(7500L);
      assertThat(calls).hasValue(ROWS);
    }
  }

  @Test
  void whatIsNoFaultOfARowStillFails() {
    for (ErrorCode code :
        List.of(ErrorCode.CANCELLED, ErrorCode.TIMEOUT, ErrorCode.LIMIT, ErrorCode.BAD_FILE)) {
      assertFails(
          code,
          _ -> {
            throw new IsinglassException(code, "planted");
          });
    }
    assertFails(
        ErrorCode.PLUGIN_FAILED,
        _ -> {
          throw new NoClassDefFoundError("planted");
        });
  }

  private static void assertFails(ErrorCode code, DoubleUnaryOperator body) {
    try (Lab lab = new Lab(data, named("f").ofDouble(body))) {
      assertThatThrownBy(() -> lab.run("SELECT count(TRY(f(x))) FROM line"))
          .isInstanceOfSatisfying(
              IsinglassException.class, failure -> assertThat(failure.code()).isEqualTo(code));
    }
  }

  private static double failIf(boolean fails, double value) {
    if (fails) {
      throw new IllegalArgumentException("planted");
    }
    return value;
  }
}
