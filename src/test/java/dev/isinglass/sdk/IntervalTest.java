package dev.isinglass.sdk;

import static dev.isinglass.sdk.SqlType.BIGINT;
import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DECIMAL;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static dev.isinglass.sdk.SqlType.VARCHAR;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.isinglass.sdk.Expr.Arithmetic;
import dev.isinglass.sdk.Expr.Comparison;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// The law of every operation: whatever members give, the intervals' result holds.
class IntervalTest {
  private static final int ROUNDS = 20_000;
  private static final List<SqlType> NUMBERS = List.of(DOUBLE, BIGINT, DECIMAL);

  private final Random random = new Random(7);
  private final RandomValues values = new RandomValues(random);

  private record Member(SqlType type, Object value, Interval interval) {
    Expr literal() {
      return Expr.literal(type, value);
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Object value(SqlType type) {
    return random.nextInt(12) == 0
        ? null
        : values.next(type, any(List.of(RandomValues.Style.values())));
  }

  private Member member(SqlType type) {
    Object value = value(type);
    Interval interval = Interval.point(type, value);
    for (int more = random.nextInt(3); more > 0; more--) {
      interval = interval.hull(Interval.point(type, value(type)));
    }
    if (interval.hasValues() && random.nextInt(6) == 0) {
      boolean up = random.nextBoolean();
      interval =
          interval.hull(
              Interval.of(type, up ? interval.low() : null, up ? null : interval.high()).values());
    }
    return new Member(type, value, interval);
  }

  private static void assertHolds(Interval result, Expr expression, Member a, Member b) {
    Object value;
    try {
      value = new RuleEvaluator(List.of()).evaluate(expression, List.of());
    } catch (ArithmeticException sqlError) {
      return;
    }
    assertTrue(result.contains(value), () -> expression + " is not in " + result + ": " + a + b);
  }

  @Test
  void arithmeticHoldsEveryResult() {
    for (int round = 0; round < ROUNDS; round++) {
      Member a = member(any(NUMBERS));
      Member b = member(random.nextBoolean() ? a.type() : any(NUMBERS));
      Interval x = a.interval();
      Interval y = b.interval();
      assertHolds(x.add(y), a.literal().add(b.literal()), a, b);
      assertHolds(x.subtract(y), a.literal().subtract(b.literal()), a, b);
      assertHolds(x.multiply(y), a.literal().multiply(b.literal()), a, b);
      assertHolds(x.negate(), Expr.literal(0).subtract(a.literal()), a, a);
      Interval quotient = x.divide(y);
      if (quotient.type() == DECIMAL) {
        // The evaluator rounds a decimal quotient to 34 digits; the interval is of exact ones.
        quotient = quotient.castTo(DOUBLE).widen(0, 1e-30).castTo(DECIMAL);
      }
      assertHolds(quotient, a.literal().divide(b.literal()), a, b);
    }
  }

  @Test
  void floatArithmeticHoldsTheUnroundedResultToo() {
    for (int round = 0; round < ROUNDS / 4; round++) {
      if (value(DOUBLE) instanceof Double a
          && value(DOUBLE) instanceof Double b
          && Double.isFinite(a)
          && Double.isFinite(b)
          && b != 0) {
        BigDecimal x = new BigDecimal(a);
        BigDecimal y = new BigDecimal(b);
        Arithmetic.Operator operator = any(List.of(Arithmetic.Operator.values()));
        BigDecimal exact =
            switch (operator) {
              case ADD -> x.add(y);
              case SUBTRACT -> x.subtract(y);
              case MULTIPLY -> x.multiply(y);
              case DIVIDE -> x.divide(y, new MathContext(800));
            };
        Interval result = IntervalArithmetic.apply(operator, Interval.point(a), Interval.point(b));
        assertTrue(result.castTo(DECIMAL).contains(exact), () -> a + " " + operator + " " + b);
      }
    }
  }

  @Test
  void comparisonsHullsAndIntersectionsHoldForEveryType() {
    for (int round = 0; round < ROUNDS; round++) {
      Member a = member(any(List.of(SqlType.values())));
      Member b = member(a.type().isNumeric() && random.nextBoolean() ? any(NUMBERS) : a.type());
      Comparison.Operator operator = any(List.of(Comparison.Operator.values()));
      Interval x = a.interval();
      Interval y = b.interval();
      assertHolds(x.compare(operator, y), new Comparison(operator, a.literal(), b.literal()), a, b);
      assertHolds(x.isNull(), a.literal().isNull(), a, a);
      assertTrue(x.hull(y).encloses(x) && x.hull(y).encloses(y), () -> a + " " + b);
      if (a.type() == b.type()) {
        boolean inBoth = x.intersect(y).filter(both -> both.contains(a.value())).isPresent();
        assertTrue(inBoth == y.contains(a.value()), () -> a + " " + b);
      }
    }
  }

  @Test
  void logicHasThreeValues() {
    for (int round = 0; round < 500; round++) {
      Member a = member(BOOLEAN);
      Member b = member(BOOLEAN);
      assertHolds(a.interval().and(b.interval()), a.literal().and(b.literal()), a, b);
      assertHolds(a.interval().or(b.interval()), a.literal().or(b.literal()), a, b);
      assertHolds(a.interval().not(), a.literal().not(), a, a);
    }
    assertThat(Interval.point(false).and(Interval.all(BOOLEAN))).isEqualTo(Interval.point(false));
  }

  @Test
  void castsAbsoluteValuesAndRootsHoldEveryResult() {
    for (int round = 0; round < ROUNDS; round++) {
      Member a = member(any(NUMBERS));
      if (a.value() instanceof Number number) {
        double x = number.doubleValue();
        Interval all = a.interval();
        assertTrue(all.castTo(DOUBLE).contains(x), a::toString);
        assertTrue(all.castTo(SqlType.REAL).contains(number.floatValue()), a::toString);
        assertTrue(all.sqrt().contains(Math.sqrt(x)), a::toString);
        assertTrue(all.abs().castTo(DOUBLE).contains(Math.abs(x)), a::toString);
        assertTrue(
            !(Math.abs(x) < 9e18) || all.castTo(BIGINT).contains(number.longValue()), a::toString);
      }
    }
  }

  @Test
  void exactResultsStayTight() {
    Interval x = Interval.of(-2.0, 3.0).values();
    assertThat(x.add(Interval.point(1))).hasToString("[-1.0, 4.0]");
    assertThat(x.multiply(Interval.point(-2.0))).hasToString("[-6.0, 4.0]");
    assertThat(x.divide(Interval.point(4.0))).hasToString("[-0.5, 0.75]");
    assertThat(x.abs()).hasToString("[0.0, 3.0]");
    assertThat(Interval.of(-5, -2).abs()).hasToString("[2, 5] or NULL");
    assertThat(Interval.of(2, 7).divide(Interval.point(2))).hasToString("[1, 3] or NULL");
    assertThat(x.lessThan(Interval.point(4))).isEqualTo(Interval.point(true));
    assertThat(x.greaterThan(Interval.point(3))).isEqualTo(Interval.point(false));
  }

  @Test
  void aRangeHoldsNullAndNaNAndAPointNeither() {
    assertThat(Interval.of(1.0, 2.0)).hasToString("[1.0, 2.0] or NaN or NULL");
    assertThat(Interval.point(-0.0)).isEqualTo(Interval.point(0.0)).hasToString("[0.0, 0.0]");
    assertThat(Interval.point(3.0).withNaN(true).notEqualTo(Interval.point(3.0)).mayBeTrue())
        .isTrue();
    assertThat(Interval.of(1.0, 2.0).intersect(Interval.of(3.0, 4.0)).orElseThrow())
        .hasToString("NaN or NULL");
    assertThat(
            Interval.of(0.0, 1.0).values().multiply(Interval.point(POSITIVE_INFINITY)).mayBeNaN())
        .isTrue();
    assertThatThrownBy(() -> Interval.of(2, 1)).hasMessageContaining("above the high end");
  }

  @Test
  void overflowWidensToTheEndOfTheType() {
    assertThat(Interval.of(Long.MIN_VALUE, 10).subtract(Interval.point(1)))
        .isEqualTo(Interval.of(Long.MIN_VALUE, 9));
    assertThat(Interval.of(Long.MIN_VALUE, 0).negate()).isEqualTo(Interval.of(0, Long.MAX_VALUE));
  }

  @Test
  void integersThatWidenToOneFloatAllMeetIt() {
    Interval met = Interval.all(BIGINT).intersect(Interval.point(1e18)).orElseThrow();
    assertThat(met.contains(1_000_000_000_000_000_000L - 60)).isTrue();
  }

  @Test
  void stringsOrderByCodePoint() {
    assertThat(Interval.of(VARCHAR, "\uffff", null).contains("\ud83d\ude00")).isTrue();
  }
}
