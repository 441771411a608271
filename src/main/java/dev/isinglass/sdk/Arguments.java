package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The verifier's rows of arguments. Mistakes sit at boundaries, so besides edge and random values
 * it reuses the samples, the row's other arguments and the constants in the hooks' own answers.
 */
final class Arguments {
  private static final int REMEMBERED = 16;

  private final ScalarFunction function;
  private final Random random;
  private final RandomValues values;
  private final List<Object> noted = new ArrayList<>();
  private int rows;
  private RandomValues.Style style = RandomValues.Style.SMALL;

  Arguments(ScalarFunction function, long seed) {
    this.function = function;
    random = new Random(seed);
    values = new RandomValues(random);
  }

  int below(int limit) {
    return random.nextInt(limit);
  }

  /** The samples come first, then small values, so that a counterexample tends to read easily. */
  List<@Nullable Object> row() {
    List<List<@Nullable Object>> samples = function.definition().samples;
    int number = rows++;
    RandomValues.Style[] styles = RandomValues.Style.values();
    style = number < 50 ? RandomValues.Style.SMALL : styles[below(styles.length)];
    if (number < samples.size() || (!samples.isEmpty() && random.nextBoolean())) {
      return function.boxed(samples.get(number < samples.size() ? number : below(samples.size())));
    }
    List<@Nullable Object> row = new ArrayList<>();
    int count = function.argumentTypes().size() + (function.isVarargs() ? below(3) : 0);
    for (int index = 0; index < count; index++) {
      row.add(value(index, count, row));
    }
    return row;
  }

  /** Some of a row's values, to stand as constants; null for the others. */
  List<@Nullable Object> someOf(List<@Nullable Object> row) {
    boolean trailing = random.nextBoolean();
    int columns = 1 + below(Math.max(1, row.size()));
    List<@Nullable Object> constants = new ArrayList<>();
    for (int index = 0; index < row.size(); index++) {
      boolean constant = trailing ? index >= columns : below(3) == 0;
      constants.add(constant ? row.get(index) : null);
    }
    return constants;
  }

  /** A row like the given one, with the same constants. */
  List<@Nullable Object> vary(List<@Nullable Object> row, List<@Nullable Object> constants) {
    List<@Nullable Object> varied = new ArrayList<>(row);
    for (int index = 0; index < row.size(); index++) {
      Object old = row.get(index);
      if (constants.get(index) == null && below(4) > 0) {
        varied.set(
            index,
            old != null && below(3) == 0
                ? values.near(function.argumentType(index), old)
                : value(index, row.size(), row));
      }
    }
    return varied;
  }

  /** The interval, or a larger one of a shape that the planner asks about. */
  Interval loosen(Interval tight) {
    SqlType type = tight.type();
    if (!tight.hasValues()) {
      return tight.hull(Interval.point(type, values.next(type, style)));
    }
    return switch (below(6)) {
      case 0 -> tight.hull(Interval.of(type, tight.low(), null).values());
      case 1 -> tight.hull(Interval.of(type, null, tight.high()).values());
      case 2 -> tight.hull(Interval.point(type, values.next(type, style)));
      case 3 -> Interval.all(type);
      default -> tight;
    };
  }

  void noteEnds(Interval interval) {
    if (interval.hasValues()) {
      note(interval.low());
      note(interval.high());
    }
  }

  void noteLiterals(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      note(literal.value());
    }
    expression.children().forEach(this::noteLiterals);
  }

  private void note(@Nullable Object value) {
    if (value != null) {
      if (noted.size() == REMEMBERED) {
        noted.remove(0);
      }
      noted.add(value);
    }
  }

  private @Nullable Object value(int index, int count, List<@Nullable Object> neighbours) {
    if (below(8 * count) == 0) {
      return null;
    }
    SqlType type = function.argumentType(index);
    Interval valid = function.definition().validRange(index);
    Object value = candidate(type, neighbours);
    return valid == null || valid.contains(value) ? value : values.within(type, valid);
  }

  private Object candidate(SqlType type, List<@Nullable Object> neighbours) {
    List<? extends @Nullable Object> source = random.nextBoolean() ? noted : neighbours;
    if (!source.isEmpty() && below(3) == 0) {
      Object borrowed = source.get(below(source.size()));
      if (borrowed instanceof Long whole && type.isNumeric()) {
        borrowed = type.box(whole);
      }
      if (borrowed != null && type.javaClass().isInstance(borrowed)) {
        return values.near(type, borrowed);
      }
    }
    return values.next(type, style);
  }
}
