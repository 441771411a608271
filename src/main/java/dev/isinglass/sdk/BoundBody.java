package dev.isinglass.sdk;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call in one query: prepares the author's body once, and keeps NULL and bad rows from it. */
final class BoundBody implements BatchBody {
  private final ScalarFunction function;
  private final Constants constants;
  private volatile @Nullable BatchBody prepared;

  BoundBody(ScalarFunction function, Constants constants) {
    this.function = function;
    this.constants = constants;
  }

  @Override
  public void evaluate(List<ColumnView> arguments, ColumnWriter result, int from, int to) {
    if (function.isCalledOnNull() || !anyMayHaveNulls(arguments)) {
      run(arguments, result, from, to);
      return;
    }
    ColumnView[] nullable =
        arguments.stream().filter(ColumnView::mayHaveNulls).toArray(ColumnView[]::new);
    int start = from;
    for (int row = from; row < to; row++) {
      if (anyNull(nullable, row)) {
        run(arguments, result, start, row);
        result.setNull(row);
        start = row + 1;
      }
    }
    run(arguments, result, start, to);
  }

  private void run(List<ColumnView> arguments, ColumnWriter result, int from, int to) {
    if (from == to) {
      return;
    }
    if (!function.definition().validRanges.isEmpty()) {
      for (int index = 0; index < arguments.size(); index++) {
        checkRange(index, arguments.get(index), from, to);
      }
    }
    BatchBody body = prepared;
    (body != null ? body : prepare()).evaluate(arguments, result, from, to);
  }

  private synchronized BatchBody prepare() {
    BatchBody body = prepared;
    if (body == null) {
      body = Objects.requireNonNull(function.definition().preparation).apply(constants);
      Objects.requireNonNull(body, "The prepared body is null");
      prepared = body;
    }
    return body;
  }

  private void checkRange(int index, ColumnView column, int from, int to) {
    Interval range = function.definition().validRange(index);
    if (range == null) {
      return;
    }
    for (int row = from; row < to; row++) {
      if (!column.isNull(row) && !holds(range, column, row)) {
        throw new IllegalArgumentException(
            function.argumentName(index)
                + " is "
                + Text.ofValue(column.get(row))
                + ", outside its valid range "
                + range.values());
      }
    }
  }

  private static boolean holds(Interval range, ColumnView column, int row) {
    if (range.type() == SqlType.DOUBLE) {
      double value = column.getDouble(row);
      return Double.isNaN(value)
          ? range.mayBeNaN()
          : value >= range.lowDouble() && value <= range.highDouble();
    }
    if (range.type() == SqlType.BIGINT) {
      long value = column.getLong(row);
      return value >= range.lowLong() && value <= range.highLong();
    }
    return range.contains(column.get(row));
  }

  private static boolean anyMayHaveNulls(List<ColumnView> arguments) {
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index).mayHaveNulls()) {
        return true;
      }
    }
    return false;
  }

  private static boolean anyNull(ColumnView[] columns, int row) {
    for (ColumnView column : columns) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
