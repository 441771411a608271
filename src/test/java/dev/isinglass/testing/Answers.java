package dev.isinglass.testing;

import static org.assertj.core.api.Assertions.fail;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/// Compares results: numbers by value whatever their type, and floats to nine digits.
public final class Answers {
  private Answers() {}

  public static void assertSame(
      String what,
      List<? extends List<?>> actual,
      List<? extends List<?>> expected,
      boolean ordered) {
    List<? extends List<?>> left = ordered ? actual : sorted(actual);
    List<? extends List<?>> right = ordered ? expected : sorted(expected);
    for (int row = 0; row < Math.max(left.size(), right.size()); row++) {
      Object got = row < left.size() ? left.get(row) : "no row";
      Object wanted = row < right.size() ? right.get(row) : "no row";
      if (!same(got, wanted)) {
        fail(
            "%s%ngave %d rows, of %d wanted; row %d is %s, not %s",
            what, left.size(), right.size(), row, got, wanted);
      }
    }
  }

  public static boolean same(Object a, Object b) {
    if (a instanceof List<?> left && b instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i)));
    }
    if (a instanceof Number left && b instanceof Number right) {
      if (!isFloat(left) && !isFloat(right)) {
        return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0;
      }
      double x = left.doubleValue();
      double y = right.doubleValue();
      return Double.compare(x, y) == 0
          || (Double.isFinite(x - y)
              && Math.abs(x - y) <= 1e-9 * Math.max(Math.abs(x), Math.abs(y)));
    }
    return Objects.deepEquals(a, b);
  }

  private static boolean isFloat(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static List<? extends List<?>> sorted(List<? extends List<?>> rows) {
    return rows.stream().sorted(Answers::compare).toList();
  }

  private static int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    if (a instanceof List<?> left && b instanceof List<?> right) {
      for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
        int order = compare(left.get(i), right.get(i));
        if (order != 0) {
          return order;
        }
      }
      return left.size() - right.size();
    }
    if (a instanceof Long left && b instanceof Long right) {
      return left.compareTo(right);
    }
    if (a instanceof Number left && b instanceof Number right) {
      return same(a, b)
          ? 0
          : left.doubleValue() != right.doubleValue()
              ? Double.compare(left.doubleValue(), right.doubleValue())
              : new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
    }
    return a instanceof byte[] left && b instanceof byte[] right
        ? Arrays.compareUnsigned(left, right)
        : a.toString().compareTo(b.toString());
  }
}
