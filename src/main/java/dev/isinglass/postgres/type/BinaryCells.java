package dev.isinglass.postgres.type;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.postgres.wire.SqlStateException;
import java.math.BigInteger;

/// Values in PostgreSQL's binary forms.
final class BinaryCells {
  /// A `numeric` is a row of digits in base 10,000, with the point between two of them.
  static final int GROUP = 10_000;

  static final int GROUP_DIGITS = 4;
  static final int NEGATIVE = 0x4000;

  private static final int MOST_GROUPS = DataType.MAX_DECIMAL_DIGITS / GROUP_DIGITS + 2;

  private BinaryCells() {}

  /// @param memory holds the elements of one array at a time
  static CellWriter of(DataType type, Memory memory) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> (column, row, out) -> out.put(column.values().getByte(row));
      case TINYINT, SMALLINT -> (column, row, out) -> out.int16(column.values().getInt(row));
      case INTEGER, REAL -> (column, row, out) -> out.int32(column.values().getInt(row));
      case BIGINT, DOUBLE -> (column, row, out) -> out.int64(column.values().getLong(row));
      case DECIMAL -> numeric();
      case DATE -> (column, row, out) -> out.int32(date(column.values().getInt(row)));
      case TIME -> (column, row, out) -> out.int64(TextCells.micros(column, row));
      case TIMESTAMP, TIMESTAMP_TZ ->
          (column, row, out) -> out.int64(timestamp(TextCells.micros(column, row)));
      case INTERVAL -> BinaryCells::interval;
      case INTERVAL_MONTHS ->
          (column, row, out) -> out.int64(0).int32(0).int32(column.values().getInt(row));
      case VARCHAR, VARBINARY -> TextCells::bytes;
      case LIST, MAP, STRUCT ->
          PgType.isArray(type) ? array(type.child(0), memory) : TextCells::json;
    };
  }

  private static int date(int days) {
    if (days <= Integer.MIN_VALUE + PgType.EPOCH_DAYS) {
      throw tooEarly();
    }
    return days - PgType.EPOCH_DAYS;
  }

  private static long timestamp(long micros) {
    if (micros <= Long.MIN_VALUE + PgType.EPOCH_MICROS) {
      throw tooEarly();
    }
    return micros - PgType.EPOCH_MICROS;
  }

  private static SqlStateException tooEarly() {
    return SqlState.NUMERIC_VALUE_OUT_OF_RANGE.error(
        "A time is too early for PostgreSQL's binary form");
  }

  private static void interval(Vector column, int row, BackendBuffer out) {
    long micros = TextCells.micros(column, row);
    out.int64(micros % PgType.MICROS_PER_DAY).int32((int) (micros / PgType.MICROS_PER_DAY));
    out.int32(0);
  }

  private static CellWriter numeric() {
    int[] groups = new int[MOST_GROUPS];
    return (column, row, out) -> {
      int scale = column.type().scale();
      int fractionGroups = Math.ceilDiv(scale, GROUP_DIGITS);
      int padding = Math.powExact(10, fractionGroups * GROUP_DIGITS - scale);
      int count = 0;
      boolean negative;
      if (column.layout() == Layout.INT64) {
        long rest = column.values().getLong(row);
        negative = rest < 0;
        for (int base = GROUP / padding; rest != 0; rest /= base, base = GROUP) {
          groups[count++] = (int) Math.abs(rest % base) * (GROUP / base);
        }
      } else {
        BigInteger rest =
            Values.wide(column.values().getLong(2L * row + 1), column.values().getLong(2L * row));
        negative = rest.signum() < 0;
        for (rest = rest.abs().multiply(BigInteger.valueOf(padding)); rest.signum() != 0; ) {
          BigInteger[] parts = rest.divideAndRemainder(BigInteger.valueOf(GROUP));
          groups[count++] = parts[1].intValue();
          rest = parts[0];
        }
      }
      int last = 0;
      while (last < count && groups[last] == 0) {
        last++;
      }
      out.int16(count - last).int16(count == 0 ? 0 : count - fractionGroups - 1);
      out.int16(negative ? NEGATIVE : 0).int16(scale);
      for (int group = count - 1; group >= last; group--) {
        out.int16(groups[group]);
      }
    };
  }

  private static CellWriter array(DataType elementType, Memory memory) {
    Vector elements = new Vector(elementType, memory);
    CellWriter element = of(elementType, memory);
    int oid = PgType.oidOf(elementType);
    return (column, row, out) -> {
      TextCells.unpack(column, row, elements);
      int dimensions = Math.min(elements.size(), 1);
      out.int32(dimensions).int32(Math.min(elements.nullCount(), 1)).int32(oid);
      if (dimensions > 0) {
        out.int32(elements.size()).int32(1);
      }
      for (int index = 0; index < elements.size(); index++) {
        element.writeSized(elements, index, out);
      }
    };
  }
}
