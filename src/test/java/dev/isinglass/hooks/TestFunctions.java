package dev.isinglass.hooks;

import static dev.isinglass.sdk.SqlType.BIGINT;
import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DATE;
import static dev.isinglass.sdk.SqlType.DECIMAL;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static dev.isinglass.sdk.SqlType.INTEGER;
import static dev.isinglass.sdk.SqlType.TIMESTAMP;
import static dev.isinglass.sdk.SqlType.VARCHAR;

import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ScalarFunction;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Functions with sound hooks, of kinds that the example plugins do not have.
final class TestFunctions {
  /// Its propagate hook relates two columns.
  static final ScalarFunction SUM =
      ScalarFunction.named("test_sum")
          .args(DOUBLE, DOUBLE)
          .returns(DOUBLE)
          .propagate(
              (output, args) ->
                  Optional.of(List.of(output.subtract(args.get(1)), output.subtract(args.get(0)))))
          .ofDouble((x, y) -> x + y);

  static final ScalarFunction CUBE = real("test_cube").increasing().ofDouble(x -> x * x * x);

  /// An Exact rule for a number.
  static final ScalarFunction TWICE =
      real("test_twice")
          .implies(args -> Implication.exact(args.getFirst().add(args.getFirst())))
          .ofDouble(x -> x * 2);

  static final ScalarFunction NEXT_DAY =
      ScalarFunction.named("test_next_day")
          .args(DATE)
          .returns(DATE)
          .increasing()
          .ofRow(args -> ((LocalDate) Objects.requireNonNull(args.getFirst())).plusDays(1));

  /// An Exact rule that can overflow.
  static final ScalarFunction NEXT =
      ScalarFunction.named("test_next")
          .args(BIGINT)
          .returns(BIGINT)
          .implies(args -> Implication.exact(args.getFirst().add(Expr.literal(1))))
          .ofLong(Math::incrementExact);

  /// Its rule multiplies beyond the type of its arguments.
  static final ScalarFunction AREA_ABOVE =
      ScalarFunction.named("test_area_above")
          .args(INTEGER, INTEGER, BIGINT)
          .returns(BOOLEAN)
          .implies(
              args ->
                  Implication.necessary(args.get(0).multiply(args.get(1)).greaterThan(args.get(2))))
          .ofRow(args -> (Long) args.get(0) * (Long) args.get(1) > (Long) args.get(2));

  private static final ScalarFunction RATIO =
      ScalarFunction.named("test_ratio")
          .args(DOUBLE, DOUBLE)
          .returns(DOUBLE)
          .bounds(args -> Optional.of(args.get(0).divide(args.get(1))))
          .propagate(
              (output, args) ->
                  Optional.of(List.of(output.multiply(args.get(1)), args.get(0).divide(output))))
          .ofDouble((x, y) -> x / y);

  /// Decreasing, and rounded to its scale.
  private static final ScalarFunction REFUND =
      ScalarFunction.named("test_refund")
          .args(DECIMAL)
          .returnsDecimal(38, 2)
          .decreasing()
          .ofRow(args -> ((BigDecimal) args.getFirst()).multiply(new BigDecimal("-1.21")));

  /// Its result has digits that a column of microseconds drops.
  private static final ScalarFunction EARLIER =
      ScalarFunction.named("test_earlier")
          .args(TIMESTAMP)
          .returns(TIMESTAMP)
          .increasing()
          .ofRow(args -> ((LocalDateTime) args.getFirst()).minusNanos(400));

  private static final ScalarFunction OR_A =
      ScalarFunction.named("test_or_a")
          .args(VARCHAR)
          .returns(VARCHAR)
          .calledOnNull()
          .increasing()
          .ofRow(args -> Objects.requireNonNullElse(args.getFirst(), "a"));

  static final List<ScalarFunction> ALL =
      List.of(SUM, CUBE, TWICE, NEXT_DAY, NEXT, AREA_ABOVE, RATIO, REFUND, EARLIER, OR_A);

  private TestFunctions() {}

  static ScalarFunction.Builder real(String name) {
    return ScalarFunction.named(name).args(DOUBLE).returns(DOUBLE);
  }

  static ScalarFunction.Builder test(String name) {
    return ScalarFunction.named(name).args(DOUBLE).returns(BOOLEAN);
  }
}
