package dev.isinglass.hooks;

import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DATE;
import static dev.isinglass.sdk.SqlType.DOUBLE;

import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ScalarFunction;
import java.time.LocalDate;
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

  private TestFunctions() {}

  static ScalarFunction.Builder real(String name) {
    return ScalarFunction.named(name).args(DOUBLE).returns(DOUBLE);
  }

  static ScalarFunction.Builder test(String name) {
    return ScalarFunction.named(name).args(DOUBLE).returns(BOOLEAN);
  }
}
