package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.storage.format.StoredValues;
import java.math.BigInteger;

/// Holds decoded values to their annotation, which the physical type does not. Kernels rule out
/// overflow by a type's range, and pruning takes it for granted.
final class AnnotatedValues {
  private AnnotatedValues() {}

  /// Checks `count` values from `at` on, and rewrites those that SQL spells otherwise.
  ///
  /// @throws ArithmeticException if one is beyond the column's type
  static void admit(Leaf leaf, Buffer values, long at, int count) {
    DataType type = leaf.type();
    HybridCalendar calendar = leaf.reading().calendar();
    if (calendar != null) {
      convert(calendar, type, values, at, count);
    } else if (leaf.conversion() == Leaf.Conversion.UNSIGNED_SMALL) {
      checkInts(values, at, count, 0, type.kind() == Kind.SMALLINT ? 0xFF : 0xFFFF);
    } else if (type.kind() == Kind.TINYINT) {
      checkInts(values, at, count, Byte.MIN_VALUE, Byte.MAX_VALUE);
    } else if (type.kind() == Kind.SMALLINT) {
      checkInts(values, at, count, Short.MIN_VALUE, Short.MAX_VALUE);
    } else if (type.kind() == Kind.TIME) {
      for (int i = 0; i < count; i++) {
        values.setLong(at + i, StoredValues.timeOfDay(values.getLong(at + i)));
      }
    } else if (type.kind() == Kind.DECIMAL && type.layout() == Layout.INT64) {
      checkLongs(values, at, count, Math.powExact(10L, type.precision()) - 1);
    } else if (leaf.conversion() == Leaf.Conversion.DECIMAL_BYTES) {
      checkWide(values, at, count, BigInteger.TEN.pow(type.precision()));
    }
  }

  private static void checkInts(Buffer values, long at, int count, int least, int most) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int value = values.getInt(at + i);
      signs |= (value - least) | (most - value);
    }
    require(signs >= 0);
  }

  private static void checkLongs(Buffer values, long at, int count, long most) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      long value = values.getLong(at + i);
      signs |= (value + most) | (most - value);
    }
    require(signs >= 0);
  }

  private static void checkWide(Buffer values, long at, int count, BigInteger limit) {
    long limitHigh = limit.shiftRight(Long.SIZE).longValue();
    long limitLow = limit.longValue();
    for (int i = 0; i < count; i++) {
      require(
          StoredValues.isBelow(
              values.getLong(2 * (at + i) + 1), values.getLong(2 * (at + i)), limitHigh, limitLow));
    }
  }

  private static void convert(
      HybridCalendar calendar, DataType type, Buffer values, long at, int count) {
    long agreed = HybridCalendar.agreesFrom(type);
    boolean date = type.kind() == Kind.DATE;
    for (int i = 0; i < count; i++) {
      long stored = date ? values.getInt(at + i) : values.getLong(at + i);
      if (stored < agreed && date) {
        values.setInt(at + i, (int) calendar.convert(type, stored));
      } else if (stored < agreed) {
        values.setLong(at + i, calendar.convert(type, stored));
      }
    }
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new ArithmeticException("Beyond its type");
    }
  }
}
