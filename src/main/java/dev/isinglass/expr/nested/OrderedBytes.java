package dev.isinglass.expr.nested;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.RowArguments;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes values as binary strings that order as [Order] orders the values, and are equal where
/// they are. No value's bytes begin another's, so keys can follow one another and be inverted.
public final class OrderedBytes {
  /// Before each value; the end of a list sorts below any further item.
  private static final int END_OR_FIRST_NULL = 0;

  private static final int PRESENT = 1;
  private static final int LAST_NULL = 2;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private int flip;

  private OrderedBytes() {}

  /// A column that a sort can take in place of a nested one. NULL stays NULL.
  public static Vector of(Vector nested, Memory memory) {
    Vector keys = new Vector(DataType.VARBINARY, memory);
    OrderedBytes writer = new OrderedBytes();
    for (int row = 0; row < nested.size(); row++) {
      Object value = Values.borrow(nested, row);
      writer.out.reset();
      writer.write(value, nested.type());
      Values.append(keys, value == null ? null : writer.out.toByteArray());
    }
    return keys;
  }

  /// `SORT_KEY`
  static byte[] key(Expr.Call call, RowArguments args) {
    OrderedBytes writer = new OrderedBytes();
    for (int i = 0; i < args.count(); i += 3) {
      Object value = args.orNull(i);
      if (value == null) {
        writer.out.write(Boolean.TRUE.equals(args.orNull(i + 2)) ? END_OR_FIRST_NULL : LAST_NULL);
      } else {
        writer.out.write(PRESENT);
        writer.flip = Boolean.TRUE.equals(args.orNull(i + 1)) ? -1 : 0;
        writer.write(value, call.args().get(i).type());
      }
    }
    return writer.out.toByteArray();
  }

  private void write(@Nullable Object value, DataType type) {
    switch (value) {
      case null -> {}
      case Boolean truth -> writeByte(truth ? 1 : 0);
      case Double real -> {
        long bits = Double.doubleToLongBits(real + 0.0);
        writeWord(bits ^ (bits >> 63 | Long.MIN_VALUE));
      }
      case BigDecimal decimal -> {
        BigInteger unscaled = decimal.setScale(type.scale()).unscaledValue();
        writeWord(unscaled.shiftRight(Long.SIZE).longValue() ^ Long.MIN_VALUE);
        writeWord(unscaled.longValue());
      }
      case String text -> writeString(text.getBytes(StandardCharsets.UTF_8));
      case byte[] bytes -> writeString(bytes);
      case List<?> items -> {
        for (int i = 0; i < items.size(); i++) {
          writeByte(items.get(i) == null ? LAST_NULL : PRESENT);
          write(items.get(i), type.item(i));
        }
        writeByte(END_OR_FIRST_NULL);
      }
      default -> writeWord(Values.unbox(type, value) ^ Long.MIN_VALUE);
    }
  }

  /// Two zeros end a string, so a zero within it is followed by a one.
  private void writeString(byte[] bytes) {
    for (byte next : bytes) {
      writeByte(next);
      if (next == 0) {
        writeByte(1);
      }
    }
    writeByte(0);
    writeByte(0);
  }

  private void writeWord(long word) {
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      writeByte((int) (word >>> shift));
    }
  }

  private void writeByte(int value) {
    out.write(value ^ flip);
  }
}
