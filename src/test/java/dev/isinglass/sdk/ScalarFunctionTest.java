package dev.isinglass.sdk;

import static dev.isinglass.sdk.Hooks.hooksOf;
import static dev.isinglass.sdk.SqlType.BIGINT;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ScalarFunctionTest {
  private static final Interval ANY = Interval.all(DOUBLE);

  private static ScalarFunction.Builder unary() {
    return ScalarFunction.named("f").args(DOUBLE).returns(DOUBLE);
  }

  private static Interval atLeast(double low) {
    return Interval.of(DOUBLE, low, null).values();
  }

  /// A column that fails the test if a NULL row is read or rows are written out of order.
  private record Doubles(List<Double> rows) implements ColumnView, ColumnWriter {
    @Override
    public boolean mayHaveNulls() {
      return rows.contains(null);
    }

    @Override
    public boolean isNull(int row) {
      return rows.get(row) == null;
    }

    @Override
    public boolean getBoolean(int row) {
      throw new AssertionError();
    }

    @Override
    public long getLong(int row) {
      throw new AssertionError();
    }

    @Override
    public double getDouble(int row) {
      return rows.get(row);
    }

    @Override
    public Object get(int row) {
      return rows.get(row);
    }

    @Override
    public void setNull(int row) {
      set(row, null);
    }

    @Override
    public void setBoolean(int row, boolean value) {
      throw new AssertionError();
    }

    @Override
    public void setLong(int row, long value) {
      throw new AssertionError();
    }

    @Override
    public void setDouble(int row, double value) {
      set(row, value);
    }

    @Override
    public void set(int row, Object value) {
      assertThat(row).isEqualTo(rows.size());
      rows.add((Double) value);
    }
  }

  @Test
  void aBodyIsPreparedOnceAndNeverSeesNull() {
    AtomicInteger preparations = new AtomicInteger();
    BatchBody body =
        unary()
            .args(DOUBLE, DOUBLE)
            .ofPrepared(
                constants -> {
                  preparations.incrementAndGet();
                  assertThat(constants.get(0, Double.class)).isEmpty();
                  double factor = constants.get(1, Double.class).orElseThrow();
                  return Bodies.unaryDouble(x -> x * factor);
                })
            .bind(Arrays.asList(null, 10.0));
    assertThat(preparations).hasValue(0);
    Doubles x = new Doubles(Arrays.asList(null, 1.0, 2.0, null, null, 3.0));
    Doubles ten = new Doubles(Arrays.asList(10.0, 10.0, 10.0, 10.0, 10.0, 10.0));
    Doubles result = new Doubles(new ArrayList<>());
    body.evaluate(List.of(x, ten), result, 0, 6);
    assertThat(result.rows()).containsExactly(null, 10.0, 20.0, null, null, 30.0);
    assertThat(preparations).hasValue(1);
  }

  @Test
  void theObviousPropagateKeepsWhatRoundingAbsorbs() {
    ScalarFunction addOne =
        unary()
            .propagate((out, args) -> Optional.of(List.of(out.subtract(Interval.point(1.0)))))
            .ofDouble(x -> x + 1);
    assertThat(addOne.call(-1e-17)).isEqualTo(1.0);
    Interval x = hooksOf(addOne).propagate(atLeast(1), ANY).orElseThrow().getFirst();
    assertThat(x.lowDouble()).isBetween(-1e-15, -1e-17);
    assertThat(x).isEqualTo(x.values());
    assertThat(hooksOf(addOne).propagate(atLeast(1).withNaN(true), ANY)).isEmpty();
    assertThat(hooksOf(addOne).propagate(atLeast(1).withNull(true), ANY)).isEmpty();
  }

  @Test
  void boundsHoldNullExactlyWhenAnArgumentMay() {
    Hooks sine =
        hooksOf(
            unary()
                .bounds(a -> Optional.of(Interval.of(-1.0, 1.0).withNaN(false)))
                .ofDouble(Math::sin));
    assertThat(sine.bounds(Interval.point(2.0)).orElseThrow()).hasToString("[-1.0, 1.0]");
    assertThat(sine.bounds(ANY).orElseThrow()).hasToString("[-1.0, 1.0] or NaN or NULL");
    assertThat(sine.bounds(Interval.onlyNull(DOUBLE)).orElseThrow()).hasToString("NULL");
  }

  @Test
  void increasingGivesTightBoundsAndInverse() {
    Hooks log = hooksOf(unary().increasing().ofDouble(Math::log10));
    assertThat(log.bounds(Interval.of(10.0, 1000.0).values()).orElseThrow())
        .hasToString("[1.0, 3.0]");
    Interval x = log.propagate(Interval.of(2.0, 3.0).values(), ANY).orElseThrow().getFirst();
    assertThat(x.lowDouble()).isBetween(99.999999, 100.0);
    assertThat(x.highDouble()).isBetween(1000.0, 1000.000001);
    assertThat(x).isEqualTo(x.values());
  }

  @Test
  void aValidRangeIsEnforced() {
    ScalarFunction root =
        unary().argNames("area").validRange(0, Interval.of(0, 100)).ofDouble(Math::sqrt);
    assertThat(root.call(9)).isEqualTo(3.0);
    assertThatThrownBy(() -> root.call(-1))
        .hasMessage("area is -1.0, outside its valid range [0.0, 100.0]");
  }

  @Test
  void aRangeOfWholeNumbersSaysOfNaNWhatOneOfFloatsDoes() {
    ScalarFunction.Builder percent = unary().validRange(0, Interval.of(0, 100));
    assertThat((Double) percent.ofDouble(x -> x).call(Double.NaN)).isNaN();
    ScalarFunction strict = percent.validRange(0, Interval.of(0, 100).values()).ofDouble(x -> x);
    assertThatThrownBy(() -> strict.call(Double.NaN)).hasMessageContaining("valid range");
    assertThat(ANY.intersect(Interval.of(0, 100))).contains(Interval.of(0.0, 100.0));
  }

  @Test
  void aCallRoundsAndRefusesADecimalAsTheServerDoes() {
    ScalarFunction price = unary().args(SqlType.DECIMAL).returnsDecimal(3, 2).ofRow(List::getFirst);
    assertThat(price.call(new BigDecimal("9.985"))).isEqualTo(new BigDecimal("9.99"));
    assertThatThrownBy(() -> price.call(new BigDecimal("9.995")))
        .hasMessage("9.995 does not fit DECIMAL(3, 2)");
  }

  @Test
  void wrappingAttachesHooksAndVolatilityHidesThem() {
    ScalarFunction plain = unary().ofDouble(Math::cbrt);
    ScalarFunction hooked = ScalarFunction.wrap(plain).increasing().build();
    ScalarFunction restless = ScalarFunction.wrap(hooked).volatility(Volatility.VOLATILE).build();
    assertThat(hooked.call(27)).isEqualTo(3.0);
    assertThat(List.of(plain, hooked, restless))
        .map(function -> hooksOf(function).has(Hooks.Kind.BOUNDS))
        .containsExactly(false, true, false);
  }

  @Test
  void aDefinitionThatContradictsItselfIsRefused() {
    assertThatThrownBy(() -> ScalarFunction.named("drop table")).hasMessageContaining("not a name");
    assertThatThrownBy(() -> unary().args(BIGINT).ofDouble(x -> x))
        .hasMessage("Function f: the body takes DOUBLE, but args() declares [BIGINT]");
    assertThatThrownBy(() -> unary().ofDouble(Math::max)).hasMessageContaining("2 argument");
    assertThatThrownBy(() -> unary().calledOnNull().ofDouble(x -> x)).hasMessageContaining("NULL");
    assertThatThrownBy(() -> unary().returns(BIGINT).tolerance(1, 0).ofRow(List::size))
        .hasMessageContaining("only a REAL or DOUBLE result has a tolerance");
    assertThatThrownBy(() -> unary().sample("text").ofDouble(x -> x))
        .hasMessageContaining("needs a Double");
  }
}
