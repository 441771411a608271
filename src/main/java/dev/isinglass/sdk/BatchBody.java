package dev.isinglass.sdk;

import java.util.List;

/** A function's body over many rows. Several threads call one body at once, on different rows. */
@FunctionalInterface
public interface BatchBody {
  /**
   * Writes the result of each row in {@code from <= row < to}. Unless the function {@linkplain
   * ScalarFunction.Builder#calledOnNull() is called on NULL}, no argument is NULL in those rows.
   */
  void evaluate(List<ColumnView> arguments, ColumnWriter result, int from, int to);
}
