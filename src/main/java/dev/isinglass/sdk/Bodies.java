package dev.isinglass.sdk;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Batch bodies made from lambdas over one row. Only {@link #boxed} allocates per row. */
final class Bodies {
  private Bodies() {}

  static BatchBody unaryDouble(DoubleUnaryOperator body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      for (int row = from; row < to; row++) {
        result.setDouble(row, body.applyAsDouble(x.getDouble(row)));
      }
    };
  }

  static BatchBody binaryDouble(DoubleBinaryOperator body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      ColumnView y = arguments.get(1);
      for (int row = from; row < to; row++) {
        result.setDouble(row, body.applyAsDouble(x.getDouble(row), y.getDouble(row)));
      }
    };
  }

  static BatchBody doubles(ToDoubleFunction<double[]> body) {
    return (arguments, result, from, to) -> {
      double[] values = new double[arguments.size()];
      for (int row = from; row < to; row++) {
        result.setDouble(row, body.applyAsDouble(read(arguments, row, values)));
      }
    };
  }

  static BatchBody doublePredicate(DoublePredicate body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      for (int row = from; row < to; row++) {
        result.setBoolean(row, body.test(x.getDouble(row)));
      }
    };
  }

  static BatchBody doublesPredicate(Predicate<double[]> body) {
    return (arguments, result, from, to) -> {
      double[] values = new double[arguments.size()];
      for (int row = from; row < to; row++) {
        result.setBoolean(row, body.test(read(arguments, row, values)));
      }
    };
  }

  static BatchBody unaryLong(LongUnaryOperator body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      for (int row = from; row < to; row++) {
        result.setLong(row, body.applyAsLong(x.getLong(row)));
      }
    };
  }

  static BatchBody binaryLong(LongBinaryOperator body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      ColumnView y = arguments.get(1);
      for (int row = from; row < to; row++) {
        result.setLong(row, body.applyAsLong(x.getLong(row), y.getLong(row)));
      }
    };
  }

  static BatchBody longPredicate(LongPredicate body) {
    return (arguments, result, from, to) -> {
      ColumnView x = arguments.get(0);
      for (int row = from; row < to; row++) {
        result.setBoolean(row, body.test(x.getLong(row)));
      }
    };
  }

  static BatchBody boxed(SqlType type, Function<List<@Nullable Object>, @Nullable Object> body) {
    return (arguments, result, from, to) -> {
      @Nullable Object[] values = new Object[arguments.size()];
      List<@Nullable Object> list = Arrays.asList(values);
      for (int row = from; row < to; row++) {
        for (int index = 0; index < values.length; index++) {
          values[index] = arguments.get(index).get(row);
        }
        Object value = body.apply(list);
        result.set(row, value == null ? null : type.box(value));
      }
    };
  }

  private static double[] read(List<ColumnView> arguments, int row, double[] values) {
    for (int index = 0; index < values.length; index++) {
      values[index] = arguments.get(index).getDouble(row);
    }
    return values;
  }
}
