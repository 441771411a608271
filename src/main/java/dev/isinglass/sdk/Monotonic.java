package dev.isinglass.sdk;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds and propagate for an increasing or decreasing function. Both ask the body itself, at the
 * ends of a range or by bisection, so they need no inverse and agree with its rounding.
 */
final class Monotonic implements BoundsHook, PropagateHook {
  private final ScalarFunction function;
  private final int direction;

  Monotonic(ScalarFunction function) {
    this.function = function;
    this.direction = function.definition().direction;
  }

  /** Whether the argument's type can be bisected. */
  boolean canPropagate() {
    return Ladder.of(function.argumentType(0)).isPresent();
  }

  @Override
  public Optional<Interval> bounds(List<Interval> arguments) {
    Interval x = arguments.get(0);
    BatchBody body = bind();
    SqlType type = function.returnType();
    Interval result = Interval.empty(type);
    if (x.hasValues()) {
      Object first = ordinaryResult(body, x.low());
      Object last = ordinaryResult(body, x.high());
      boolean bounded = first != null && last != null;
      if (bounded && function.definition().hasTolerance()) {
        // Rounding may put the results of two close arguments the wrong way round.
        result = Interval.point(type, first).hull(Interval.point(type, last));
      } else {
        result = direction > 0 ? Interval.of(type, first, last) : Interval.of(type, last, first);
      }
      result = bounded ? result.values() : result;
    }
    if (x.mayBeNaN()) {
      result = result.hull(resultOf(body, Double.NaN));
    }
    if (x.mayBeNull()) {
      result = result.hull(resultOf(body, null));
    }
    return Optional.of(result);
  }

  @Override
  public Optional<List<Interval>> propagate(Interval output, List<Interval> arguments) {
    Interval x = arguments.get(0);
    if (!x.hasValues() || output.mayBeNull()) {
      return Optional.empty();
    }
    BatchBody body = bind();
    boolean nans = x.mayBeNaN() && resultOf(body, Double.NaN).intersect(output).isPresent();
    boolean nulls = x.mayBeNull() && resultOf(body, null).intersect(output).isPresent();
    return search(body, Ladder.of(function.argumentType(0)).orElseThrow(), x, output)
        .map(range -> List.of(range.withNaN(nans).withNull(nulls)));
  }

  private Optional<Interval> search(BatchBody body, Ladder ladder, Interval x, Interval output) {
    long first = x.low() == null ? ladder.first() : ladder.rungOf(x.low());
    long last = x.high() == null ? ladder.last() : ladder.rungOf(x.high());
    // A point inside the domain tells on which side of it any point without a result lies.
    OptionalLong inside =
        LongStream.of(first, last, middle(first, last), 0, ladder.one(), -ladder.one())
            .filter(rung -> ordinaryResult(body, ladder.valueAt(rung)) != null)
            .findFirst();
    if (inside.isEmpty()) {
      return Optional.empty();
    }
    LongToIntFunction side =
        rung -> {
          Object result = ordinaryResult(body, ladder.valueAt(rung));
          return result == null
              ? Long.compare(rung, inside.getAsLong())
              : direction * position(result, output);
        };
    OptionalLong below = lastWhere(first, last, rung -> side.applyAsInt(rung) < 0);
    OptionalLong above = lastWhere(~last, ~first, rung -> side.applyAsInt(~rung) > 0);
    return Optional.of(
        Interval.of(
            x.type(),
            below.isPresent() ? ladder.valueAt(below.getAsLong()) : null,
            above.isPresent() ? ladder.valueAt(~above.getAsLong()) : null));
  }

  /** The last rung of a leading run that passes the test. */
  private static OptionalLong lastWhere(long first, long last, LongPredicate test) {
    if (!test.test(first)) {
      return OptionalLong.empty();
    }
    long passing = first;
    long limit = last;
    while (passing < limit) {
      long probe = middle(passing, limit) + 1;
      if (test.test(probe)) {
        passing = probe;
      } else {
        limit = probe - 1;
      }
    }
    return OptionalLong.of(passing);
  }

  private static long middle(long a, long b) {
    return (a & b) + ((a ^ b) >> 1);
  }

  private static int position(Object result, Interval output) {
    Object low = output.low();
    Object high = output.high();
    if (low != null && output.type().compare(result, low) < 0) {
      return -1;
    }
    return high != null && output.type().compare(result, high) > 0 ? 1 : 0;
  }

  private BatchBody bind() {
    return function.bind(Collections.<@Nullable Object>singletonList(null));
  }

  /** The result at a point, or null if there is no point, or no ordinary result. */
  private @Nullable Object ordinaryResult(BatchBody body, @Nullable Object argument) {
    if (argument == null) {
      return null;
    }
    Interval result = resultOf(body, argument);
    return result.hasValues() ? result.low() : null;
  }

  /** The result of one argument as an interval; NULL if the body refuses it. */
  private Interval resultOf(BatchBody body, @Nullable Object argument) {
    try {
      Object result = function.evaluate(body, Collections.singletonList(argument));
      return Interval.point(function.returnType(), result);
    } catch (RuntimeException outsideDomain) {
      return Interval.onlyNull(function.returnType());
    }
  }
}
