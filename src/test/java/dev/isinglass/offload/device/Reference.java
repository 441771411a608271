package dev.isinglass.offload.device;

import dev.isinglass.offload.device.Condition.Column;
import dev.isinglass.offload.device.Condition.Comparison;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The kernels' contracts, written as plainly as Java allows.
final class Reference {
  enum Truth {
    FALSE,
    UNKNOWN,
    TRUE;

    static Truth of(boolean holds) {
      return holds ? TRUE : FALSE;
    }
  }

  private Reference() {}

  static boolean present(boolean @Nullable [] validity, int row) {
    return validity == null || validity[row];
  }

  static int[] sort(long[][] keys) {
    return IntStream.range(0, keys[0].length)
        .boxed()
        .sorted((left, right) -> compareKeys(keys, left, right))
        .mapToInt(row -> row)
        .toArray();
  }

  private static int compareKeys(long[][] keys, int left, int right) {
    for (long[] word : keys) {
      if (word[left] != word[right]) {
        return Long.compareUnsigned(word[left], word[right]);
      }
    }
    return 0;
  }

  private static List<Long> key(long[][] keys, int row) {
    List<Long> key = new ArrayList<>(keys.length);
    for (long[] word : keys) {
      // One to one, and spares the hash map the words whose halves cancel in Long.hashCode.
      key.add(word[row] * 0x9E37_79B9_7F4A_7C15L);
    }
    return key;
  }

  static int[] groupIds(long[][] keys) {
    Map<List<Long>, Integer> ids = new HashMap<>();
    return IntStream.range(0, keys[0].length)
        .map(row -> ids.computeIfAbsent(key(keys, row), _ -> ids.size()))
        .toArray();
  }

  static int[] firstRows(int[] ids) {
    IntStream.Builder rows = IntStream.builder();
    int next = 0;
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] == next) {
        rows.add(row);
        next++;
      }
    }
    return rows.build().toArray();
  }

  /// The result's words, for every reduction but the sum of doubles.
  static long[] reduce(Reduction reduction, List<Long> values) {
    return switch (reduction) {
      case COUNT -> new long[] {values.size()};
      case MIN -> new long[] {values.stream().min(Long::compareUnsigned).orElse(-1L)};
      case MAX -> new long[] {values.stream().max(Long::compareUnsigned).orElse(0L)};
      case SUM_LONG -> {
        BigInteger sum =
            values.stream().map(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
        yield new long[] {sum.longValue(), sum.shiftRight(64).longValue()};
      }
      case SUM_DOUBLE -> throw new IllegalArgumentException("the sum of doubles is not exact");
    };
  }

  static double sum(double[] values) {
    if (!Arrays.stream(values).allMatch(Double::isFinite)) {
      return Arrays.stream(values).filter(value -> !Double.isFinite(value)).sum();
    }
    return Arrays.stream(values)
        .mapToObj(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .doubleValue();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Side(long[][] keys, boolean @Nullable [] validity, boolean keepUnmatched) {
    int rows() {
      return keys[0].length;
    }
  }

  /// The pairs' probe rows, and their build rows.
  static int[][] match(Side probe, Side build) {
    Map<List<Long>, List<Integer>> table = new HashMap<>();
    for (int row = 0; row < build.rows(); row++) {
      if (present(build.validity(), row)) {
        table.computeIfAbsent(key(build.keys(), row), _ -> new ArrayList<>()).add(row);
      }
    }
    IntStream.Builder probeRows = IntStream.builder();
    IntStream.Builder buildRows = IntStream.builder();
    boolean[] matched = new boolean[build.rows()];
    for (int row = 0; row < probe.rows(); row++) {
      List<Integer> partners =
          present(probe.validity(), row)
              ? table.getOrDefault(key(probe.keys(), row), List.of())
              : List.of();
      for (int partner : partners) {
        probeRows.add(row);
        buildRows.add(partner);
        matched[partner] = true;
      }
      if (partners.isEmpty() && probe.keepUnmatched()) {
        probeRows.add(row);
        buildRows.add(DeviceSession.NO_ROW);
      }
    }
    for (int row = 0; row < build.rows(); row++) {
      if (!matched[row] && build.keepUnmatched()) {
        probeRows.add(DeviceSession.NO_ROW);
        buildRows.add(row);
      }
    }
    return new int[][] {probeRows.build().toArray(), buildRows.build().toArray()};
  }

  static Truth evaluate(Condition condition, int row) {
    return switch (condition) {
      case Condition.CompareColumns(Column left, Comparison comparison, Column right) ->
          isSet(right.validity(), row)
              ? compare(left, row, comparison, bits(right, row))
              : Truth.UNKNOWN;
      case Condition.CompareLiteral(Column left, Comparison comparison, long bits) ->
          compare(left, row, comparison, bits);
      case Condition.IsNull(MemorySegment validity) -> Truth.of(!isSet(validity, row));
      case Condition.Not(Condition operand) -> {
        Truth truth = evaluate(operand, row);
        yield truth == Truth.UNKNOWN ? truth : Truth.of(truth == Truth.FALSE);
      }
      case Condition.And(List<Condition> operands) -> fold(operands, row, Truth.FALSE, Truth.TRUE);
      case Condition.Or(List<Condition> operands) -> fold(operands, row, Truth.TRUE, Truth.FALSE);
    };
  }

  private static Truth fold(List<Condition> operands, int row, Truth decisive, Truth otherwise) {
    Truth result = otherwise;
    for (Condition operand : operands) {
      Truth truth = evaluate(operand, row);
      if (truth == decisive) {
        return decisive;
      }
      result = truth == Truth.UNKNOWN ? truth : result;
    }
    return result;
  }

  private static Truth compare(Column left, int row, Comparison comparison, long rightBits) {
    if (!isSet(left.validity(), row)) {
      return Truth.UNKNOWN;
    }
    boolean longs = left.type() == Condition.Type.LONG;
    long leftBits = bits(left, row);
    double x = longs ? Long.compare(leftBits, rightBits) : Double.longBitsToDouble(leftBits);
    double y = longs ? 0 : Double.longBitsToDouble(rightBits);
    return Truth.of(
        switch (comparison) {
          case EQUAL -> x == y;
          case NOT_EQUAL -> x != y;
          case LESS -> x < y;
          case LESS_OR_EQUAL -> x <= y;
          case GREATER -> x > y;
          case GREATER_OR_EQUAL -> x >= y;
        });
  }

  private static long bits(Column column, int row) {
    return column.values().getAtIndex(ValueLayout.JAVA_LONG, row);
  }

  private static boolean isSet(@Nullable MemorySegment bitmap, int row) {
    return bitmap == null || ((bitmap.get(ValueLayout.JAVA_BYTE, row / 8) >> (row % 8)) & 1) != 0;
  }
}
