package dev.isinglass.sdk;

import static dev.isinglass.sdk.Expr.literal;
import static dev.isinglass.sdk.Implication.exact;
import static dev.isinglass.sdk.Implication.necessary;
import static dev.isinglass.sdk.SqlType.BIGINT;
import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DATE;
import static dev.isinglass.sdk.SqlType.DECIMAL;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static dev.isinglass.sdk.SqlType.INTEGER;
import static dev.isinglass.sdk.SqlType.REAL;
import static dev.isinglass.sdk.SqlType.TIMESTAMP;
import static dev.isinglass.sdk.SqlType.TIMESTAMP_TZ;
import static dev.isinglass.sdk.SqlType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VerifierTest {
  private static ScalarFunction.Builder function(
      String name, SqlType result, SqlType... arguments) {
    return ScalarFunction.named(name).args(arguments).returns(result);
  }

  private static ScalarFunction.Builder shift(String name, double claimed) {
    Interval shift = Interval.point(claimed);
    return function(name, DOUBLE, DOUBLE)
        .bounds(args -> Optional.of(args.get(0).add(shift)))
        .propagate((out, args) -> args.get(0).intersect(out.subtract(shift)).map(x -> List.of(x)));
  }

  private static Optional<List<Interval>> only(Interval interval) {
    return Optional.of(List.of(interval));
  }

  static Stream<ScalarFunction> mistakes() {
    return Stream.of(
        shift("wrong_constant", 4).ofDouble(x -> x + 3),
        shift("no_tolerance", 0).ofDouble(x -> (x + 273.15) - 273.15),
        shift("nan_made_a_value", 0).ofDouble(x -> Double.isNaN(x) ? 0 : x),
        function("swapped_bounds", DOUBLE, DOUBLE)
            .bounds(a -> Optional.of(Interval.of(-a.get(0).lowDouble(), -a.get(0).highDouble())))
            .ofDouble(x -> -x),
        function("integer_off_by_one", BIGINT, BIGINT)
            .propagate((out, a) -> only(out.multiply(Interval.point(2))))
            .ofLong(x -> x / 2),
        function("strict_for_inclusive", BOOLEAN, BIGINT)
            .implies(a -> necessary(a.get(0).greaterThan(literal(123_456))))
            .ofLongPredicate(x -> x >= 123_456),
        function("reversed_containment", BOOLEAN, DOUBLE, DOUBLE, DOUBLE, DOUBLE)
            .implies(a -> necessary(a.get(2).atLeast(a.get(0)).and(a.get(3).atMost(a.get(1)))))
            .ofDoublesPredicate(v -> v[0] >= v[2] && v[1] <= v[3]),
        function("null_forgotten_in_bounds", DOUBLE, DOUBLE)
            .calledOnNull()
            .bounds(a -> Optional.of(a.get(0)))
            .ofRow(row -> Objects.requireNonNullElse(row.get(0), 0.0)),
        function("null_forgotten_in_propagate", DOUBLE, DOUBLE)
            .calledOnNull()
            .propagate((out, a) -> only(out))
            .ofRow(row -> Objects.requireNonNullElse(row.get(0), 0.0)),
        function("exact_but_for_null", BOOLEAN, DOUBLE, DOUBLE)
            .implies(a -> exact(a.get(0).atLeast(literal(0)).and(a.get(1).atLeast(literal(0)))))
            .ofDoublesPredicate(v -> v[0] >= 0 && v[1] >= 0),
        function("exact_but_for_nan", BOOLEAN, DOUBLE)
            .implies(a -> exact(a.get(0).atMost(literal(5))))
            .ofDoublePredicate(x -> !(x > 5)),
        function("one_root_only", DOUBLE, DOUBLE)
            .propagate((out, a) -> only(out.sqrt()))
            .ofDouble(x -> x * x),
        function("not_monotonic", DOUBLE, DOUBLE).increasing().ofDouble(Math::sin),
        function("across_zero", DOUBLE, DOUBLE).decreasing().ofDouble(x -> 1 / x),
        function("month_of", INTEGER, DATE)
            .increasing()
            .ofRow(row -> ((LocalDate) row.get(0)).getMonthValue()),
        function("wraps", BIGINT, BIGINT)
            .bounds(a -> Optional.of(a.get(0).add(Interval.point(1))))
            .ofLong(x -> x + 1),
        function("rule_overflows", BOOLEAN, BIGINT, BIGINT)
            .implies(a -> exact(a.get(0).subtract(a.get(1)).greaterThan(literal(0))))
            .ofRow(row -> (Long) row.get(0) > (Long) row.get(1)),
        function("exact_but_for_zero", DOUBLE, DOUBLE)
            .implies(a -> exact(literal(0.0).subtract(a.get(0))))
            .ofDouble(x -> -x),
        function("half_a_character", VARCHAR, VARCHAR)
            .increasing()
            .ofRow(row -> ((String) row.get(0) + " ").substring(0, 1)),
        function("case_forgotten", BOOLEAN, VARCHAR, VARCHAR)
            .implies(a -> necessary(new Expr.Call("starts_with", a)))
            .ofRow(
                row ->
                    ((String) row.get(0)).toLowerCase(Locale.ROOT).startsWith((String) row.get(1))),
        function("wrong_beside_unknown", BOOLEAN, DOUBLE)
            .implies(a -> necessary(new Expr.Call("foreign", a).and(a.get(0).lessThan(literal(1)))))
            .ofDoublePredicate(x -> x <= 1),
        function("root_of_negative", DOUBLE, DOUBLE)
            .implies(a -> exact(new Expr.Call("sqrt", a)))
            .ofDouble(Math::sqrt),
        function("day_ends_at_midnight", BOOLEAN, TIMESTAMP, DATE)
            .implies(a -> necessary(a.get(0).atMost(a.get(1))))
            .ofRow(row -> ((LocalDateTime) row.get(0)).toLocalDate().equals(row.get(1))),
        function("a_day_short", BOOLEAN, DATE, DATE)
            .implies(a -> necessary(a.get(0).atMost(a.get(1).add(literal(2)))))
            .ofRow(row -> !((LocalDate) row.get(0)).isAfter(((LocalDate) row.get(1)).plusDays(3))),
        function("local_time", TIMESTAMP, TIMESTAMP_TZ)
            .increasing()
            .ofRow(row -> LocalDateTime.ofInstant((Instant) row.get(0), ZoneId.of("Europe/Oslo"))),
        function("utf16_order", BOOLEAN, VARCHAR, VARCHAR)
            .implies(a -> exact(a.get(0).lessThan(a.get(1))))
            .ofRow(row -> ((String) row.get(0)).compareTo((String) row.get(1)) < 0));
  }

  static Stream<ScalarFunction> soundFunctions() {
    Interval three = Interval.point(3.0);
    return Stream.of(
        shift("mine_shift", 100).ofDouble(x -> x + 100),
        shift("rounded_to_real", 0.1).returns(REAL).ofDouble(x -> x + 0.1),
        shift("with_tolerance", 0).tolerance(1e-12, 1e-15).ofDouble(x -> (x + 273.15) - 273.15),
        function("third", DOUBLE, DOUBLE)
            .bounds(a -> Optional.of(a.get(0).divide(three)))
            .propagate((out, a) -> only(out.multiply(three)))
            .ofDouble(x -> x / 3),
        function("triple", DOUBLE, DOUBLE)
            .bounds(a -> Optional.of(a.get(0).multiply(three)))
            .propagate((out, a) -> only(out.divide(three)))
            .ofDouble(x -> x * 3),
        function("sum", DOUBLE, DOUBLE, DOUBLE)
            .bounds(a -> Optional.of(a.get(0).add(a.get(1))))
            .propagate(
                (out, a) -> Optional.of(List.of(out.subtract(a.get(1)), out.subtract(a.get(0)))))
            .ofDouble(Double::sum),
        function("next", BIGINT, BIGINT)
            .bounds(a -> Optional.of(a.get(0).add(Interval.point(1))))
            .propagate((out, a) -> only(out.subtract(Interval.point(1))))
            .ofLong(Math::incrementExact),
        function("cents", DECIMAL, DECIMAL)
            .returnsDecimal(38, 2)
            .bounds(a -> Optional.of(a.get(0)))
            .propagate((out, a) -> only(out))
            .ofRow(row -> row.get(0)),
        function("largest", DOUBLE, DOUBLE)
            .varargs()
            .bounds(a -> a.stream().reduce(Interval::hull))
            .ofDoubles(v -> Arrays.stream(v).max().orElseThrow()),
        function("logarithm", DOUBLE, DOUBLE).increasing().ofDouble(Math::log),
        function("arc_cosine", REAL, REAL).decreasing().ofDouble(Math::acos),
        function("inverse", DOUBLE, DOUBLE)
            .validRange(0, Interval.of(1e-3, 1e3))
            .decreasing()
            .ofDouble(x -> 1 / x),
        function("half", INTEGER, INTEGER).increasing().ofLong(x -> x / 2),
        function("negated", BIGINT, BIGINT).decreasing().ofLong(Math::negateExact),
        function("doubled", DECIMAL, DECIMAL)
            .increasing()
            .ofRow(row -> ((BigDecimal) row.get(0)).multiply(BigDecimal.TWO)),
        function("day_of", DATE, TIMESTAMP)
            .increasing()
            .ofRow(row -> ((LocalDateTime) row.get(0)).toLocalDate()),
        function("sound_speed", DOUBLE, DOUBLE)
            .validRange(0, Interval.of(0.0, 40.0))
            .tolerance(1e-9, 0)
            .increasing()
            .ofDouble(t -> 1449.2 + 4.6 * t - 0.055 * t * t + 0.00029 * t * t * t),
        function("sine", DOUBLE, DOUBLE)
            .bounds(a -> Optional.of(Interval.of(-1, 1)))
            .ofDouble(Math::sin),
        function("ratio", DOUBLE, DOUBLE, DOUBLE)
            .propagate(
                (out, a) -> Optional.of(List.of(out.multiply(a.get(1)), a.get(0).divide(out))))
            .ofDouble((x, y) -> x / y),
        function("product", BIGINT, BIGINT, BIGINT)
            .propagate((out, a) -> Optional.of(List.of(out.divide(a.get(1)), out.divide(a.get(0)))))
            .ofLong((x, y) -> Math.multiplyExact(x, y)),
        function("guarded", BOOLEAN, INTEGER)
            .implies(
                a ->
                    exact(
                        a.get(0)
                            .equalTo(literal(0))
                            .or(literal(9).divide(a.get(0)).atLeast(literal(3)))))
            .ofLongPredicate(x -> x == 0 || 9 / x >= 3),
        function("prefixed", VARCHAR, VARCHAR).increasing().ofRow(row -> "id-" + row.get(0)),
        function("near", BOOLEAN, DECIMAL, DECIMAL)
            .implies(
                a ->
                    exact(
                        new Expr.Call("ABS", List.of(a.get(0).subtract(a.get(1))))
                            .lessThan(literal(1))))
            .ofRow(
                row ->
                    ((BigDecimal) row.get(0))
                            .subtract((BigDecimal) row.get(1))
                            .abs()
                            .compareTo(BigDecimal.ONE)
                        < 0),
        function("is_small", BOOLEAN, DOUBLE)
            .implies(
                (a, context) ->
                    context.call("abs", a.get(0)).flatMap(abs -> exact(abs.lessThan(literal(1)))))
            .ofDoublePredicate(x -> x > -1 && x < 1));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void catchesAPlantedMistake(ScalarFunction function) {
    assertThat(Verifier.standard().verify(List.of(function)).counterexamples()).isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("soundFunctions")
  void exercisesAndPassesPlainHooks(ScalarFunction function) {
    assertThat(Verifier.assertSound(function).unverified()).isEmpty();
  }

  @Test
  void showsTheArgumentsTheResultAndTheClaim() {
    ScalarFunction wrong = shift("plus_three", 4).sample(10.0).ofDouble(x -> x + 3);
    assertThatThrownBy(() -> Verifier.assertSound(wrong))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("plus_three(10.0) = 13.0, but its bounds hook claims [14.0, ");
  }

  @Test
  void aHookThatNeedsASampleIsUnverifiedWithoutOne() {
    ScalarFunction.Builder builder =
        function("is_code", BOOLEAN, VARCHAR).implies(a -> necessary(a.get(0).isNull()));
    ScalarFunction blind = builder.ofRow(row -> row.get(0).equals("ISO 19115"));
    assertThat(Verifier.assertSound(blind).unverified())
        .singleElement()
        .asString()
        .contains("implies hook of is_code", "declare a sample");
    ScalarFunction sampled = ScalarFunction.wrap(blind).sample("ISO 19115").build();
    assertThat(Verifier.standard().verify(List.of(sampled)).counterexamples()).hasSize(1);
  }

  @Test
  void aHookThatThrowsIsUnverifiedRatherThanWrong() {
    ScalarFunction broken =
        function("broken", DOUBLE, DOUBLE)
            .bounds(
                a -> {
                  throw new StackOverflowError("deep");
                })
            .ofDouble(x -> x);
    assertThat(Verifier.assertSound(broken).unverified())
        .singleElement()
        .asString()
        .contains("deep");
  }

  @Test
  void evaluatesRulesThatCallOtherPlugins() {
    ScalarFunction other = function("twice", DOUBLE, DOUBLE).ofDouble(x -> 2 * x);
    List<ScalarFunction> wrong =
        List.of(
            function("thrice", DOUBLE, DOUBLE)
                .implies(
                    (a, context) -> context.call("TWICE", a.get(0)).flatMap(Implication::exact))
                .ofDouble(x -> 3 * x));
    assertThat(Verifier.standard().verify(wrong).unverified()).hasSize(1);
    assertThat(Verifier.standard().knowing(List.of(other)).verify(wrong).counterexamples())
        .hasSize(1);
  }

  @Test
  void aRuleMayNotCallWhatFailsWhereItsOwnFunctionDoesNot() {
    List<ScalarFunction> overloads =
        List.of(
            function("twice", VARCHAR, VARCHAR).ofRow(row -> ((String) row.get(0)).repeat(2)),
            function("twice", DOUBLE, DOUBLE)
                .validRange(0, Interval.of(-90.0, 90.0))
                .ofDouble(x -> 2 * x));
    ScalarFunction doubled =
        function("doubled", DOUBLE, DOUBLE)
            .implies(a -> exact(new Expr.Call("twice", a)))
            .ofDouble(x -> 2 * x);
    assertThat(Verifier.standard().knowing(overloads).verify(List.of(doubled)).counterexamples())
        .singleElement()
        .asString()
        .contains("which fails: twice throws", "outside its valid range");
  }
}
