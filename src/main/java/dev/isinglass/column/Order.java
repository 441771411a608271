package dev.isinglass.column;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.SqlType;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The order of ORDER BY, and the equality of GROUP BY, on stored values. NULLs are the caller's.
public final class Order {
  /// Bytes of a string in each of its words; the eighth byte says how many are real.
  public static final int BYTES_PER_WORD = 7;

  private Order() {}

  /// Compares two rows that are not NULL, ascending.
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    Buffer a = left.values();
    Buffer b = right.values();
    return switch (left.layout()) {
      case BYTE -> Byte.compare(a.getByte(leftRow), b.getByte(rightRow));
      case INT32 -> Integer.compare(a.getInt(leftRow), b.getInt(rightRow));
      case INT64 -> Long.compare(a.getLong(leftRow), b.getLong(rightRow));
      case INT128 -> {
        int high = Long.compare(a.getLong(2L * leftRow + 1), b.getLong(2L * rightRow + 1));
        yield high != 0
            ? high
            : Long.compareUnsigned(a.getLong(2L * leftRow), b.getLong(2L * rightRow));
      }
      case FLOAT32 -> Float.compare(a.getFloat(leftRow) + 0.0f, b.getFloat(rightRow) + 0.0f);
      case FLOAT64 -> Double.compare(a.getDouble(leftRow) + 0.0, b.getDouble(rightRow) + 0.0);
      case BYTES -> {
        if (left.type().kind().isNested()) {
          yield compareItems(Items.of(left, leftRow), Items.of(right, rightRow));
        }
        int leftStart = left.start(leftRow);
        int rightStart = right.start(rightRow);
        yield Bytes.compare(
            left.text(),
            leftStart,
            left.end(leftRow) - leftStart,
            right.text(),
            rightStart,
            right.end(rightRow) - rightStart);
      }
    };
  }

  /// Orders two boxed values of one type as ORDER BY does: NaN above the other floats, NULL above
  /// everything, text by code points, and nested values item by item.
  @SuppressWarnings("unchecked")
  public static int compareBoxed(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    return switch (left) {
      case Double real -> Double.compare(real + 0.0, (Double) right + 0.0);
      case String _ -> SqlType.VARCHAR.compare(left, right);
      case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) right);
      case Period months -> Long.compare(months.toTotalMonths(), ((Period) right).toTotalMonths());
      case List<?> items -> compareItems(items, (List<?>) right);
      default -> ((Comparable<Object>) left).compareTo(right);
    };
  }

  private static int compareItems(List<?> left, List<?> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compareBoxed(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  /// Writes one word of each row's value to `words[0..count)`. Values order as their words do, read
  /// as unsigned and from `level` 0 on: a 128-bit decimal has two, and a string as many as it
  /// needs. A value of 32 bits or fewer leaves the upper half of its word zero.
  public static void words(Vector vector, int level, int from, int count, long[] words) {
    Buffer values = vector.values();
    switch (vector.layout()) {
      case BYTE -> {
        for (int i = 0; i < count; i++) {
          words[i] = values.getByte(from + i) & 0xFF;
        }
      }
      case INT32 -> intWords(values, from, count, words);
      case INT64 -> longWords(values, from, count, words);
      case INT128 -> {
        long sign = level == 0 ? Long.MIN_VALUE : 0;
        for (int i = 0; i < count; i++) {
          words[i] = values.getLong(2L * (from + i) + 1 - level) ^ sign;
        }
      }
      case FLOAT32 -> {
        for (int i = 0; i < count; i++) {
          int bits = Float.floatToIntBits(values.getFloat(from + i) + 0.0f);
          words[i] = Integer.toUnsignedLong(bits ^ (bits >> 31 | Integer.MIN_VALUE));
        }
      }
      case FLOAT64 -> doubleWords(values, from, count, words);
      case BYTES -> {
        if (vector.type().kind().isNested()) {
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED, "Values of type " + vector.type() + " cannot be sorted here");
        }
        if (vector.dictionary() == null) {
          plainWords(vector, level, from, count, words);
        } else {
          for (int i = 0; i < count; i++) {
            words[i] = stringWord(vector, from + i, level);
          }
        }
      }
    }
  }

  /// Appends the value that has this word, to a vector of a type that has only one.
  public static void appendWord(Vector vector, long word) {
    int row = vector.extend(1);
    Buffer values = vector.values();
    switch (vector.layout()) {
      case BYTE -> values.setByte(row, (int) word);
      case INT32 -> values.setInt(row, (int) word ^ Integer.MIN_VALUE);
      case INT64 -> values.setLong(row, word ^ Long.MIN_VALUE);
      case FLOAT32 -> values.setInt(row, (int) word ^ (~(int) word >> 31 | Integer.MIN_VALUE));
      case FLOAT64 -> values.setLong(row, word ^ (~word >> 63 | Long.MIN_VALUE));
      case INT128, BYTES ->
          throw new IllegalArgumentException(vector.type() + " has several words");
    }
  }

  /// One word of a string: up to seven bytes, then their number, or 8 if more follow.
  public static long stringWord(Vector vector, int row, int level) {
    long start = vector.start(row) + (long) level * BYTES_PER_WORD;
    long left = vector.end(row) - start;
    if (left <= 0) {
      return 0;
    }
    return Long.reverseBytes(Bytes.head(vector.text(), start, (int) Math.min(left, BYTES_PER_WORD)))
        | Math.min(left, 8);
  }

  /// Gives each zero and each NaN from row `from` on the one form that stands for its group.
  public static void normalizeFloats(Vector vector, int from) {
    Buffer values = vector.values();
    if (vector.layout() == Layout.FLOAT32) {
      for (int row = from; row < vector.size(); row++) {
        values.setInt(row, Float.floatToIntBits(values.getFloat(row) + 0.0f));
      }
    } else if (vector.layout() == Layout.FLOAT64) {
      for (int row = from; row < vector.size(); row++) {
        values.setLong(row, Double.doubleToLongBits(values.getDouble(row) + 0.0));
      }
    } else if (Items.holdFloats(vector.type())) {
      for (int row = from; row < vector.size(); row++) {
        Items.of(vector, row).normalizeFloats();
      }
    }
  }

  /// Strings that are equal where the rows of a [Layout#BYTES] vector are: the vector itself, or a
  /// copy of it in `scratch`, a vector of binary strings.
  public static Vector keyBytes(Vector vector, Vector scratch) {
    if (!Items.holdFloats(vector.type())) {
      return vector;
    }
    scratch.clear();
    Copy.append(vector, 0, vector.size(), scratch);
    for (int row = 0; row < scratch.size(); row++) {
      int start = scratch.start(row);
      new Items(vector.type(), scratch.bytes(), start, scratch.end(row) - start).normalizeFloats();
    }
    return scratch;
  }

  /// As [#stringWord], without a branch on each string's length.
  private static void plainWords(Vector vector, int level, int from, int count, long[] words) {
    Buffer offsets = vector.values();
    Buffer text = vector.bytes();
    int skipped = level * BYTES_PER_WORD;
    for (int i = 0, start = offsets.getInt(from); i < count; i++) {
      int end = offsets.getInt(from + i + 1L);
      int left = Math.max(end - start - skipped, 0);
      long mask = ~(-1L >>> (8 * Math.min(left, BYTES_PER_WORD)));
      words[i] = (Long.reverseBytes(text.getLongAt(end - left)) & mask) | Math.min(left, 8);
      start = end;
    }
  }

  private static void intWords(Buffer values, int from, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = (long) values.getInt(from + i) - Integer.MIN_VALUE;
    }
  }

  private static void longWords(Buffer values, int from, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = values.getLong(from + i) ^ Long.MIN_VALUE;
    }
  }

  private static void doubleWords(Buffer values, int from, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      // Adding zero turns -0.0 into 0.0, and doubleToLongBits makes all NaNs one.
      long bits = Double.doubleToLongBits(values.getDouble(from + i) + 0.0);
      words[i] = bits ^ (bits >> 63 | Long.MIN_VALUE);
    }
  }
}
