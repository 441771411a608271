package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.apache.parquet.format.Type;

/// Decodes PLAIN values and converts them to their SQL type.
final class PlainDecoder {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long NANOS_PER_DAY = MICROS_PER_DAY * 1_000;
  private static final int UUID_LENGTH = 36;
  private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

  private final Leaf leaf;
  private final Input input;
  // Of booleans: those that have been read, since they do not end on a byte.
  private long bitsRead;

  PlainDecoder(Leaf leaf, Input input) {
    this.leaf = leaf;
    this.input = input;
  }

  /// To be called when the input has been pointed at a page's values.
  void start() {
    bitsRead = 0;
  }

  void skip(int count) {
    switch (leaf.physical()) {
      case BOOLEAN -> bitsRead += count;
      case BYTE_ARRAY -> {
        for (int i = 0; i < count; i++) {
          input.take(input.nextInt());
        }
      }
      default -> input.take((long) count * leaf.width());
    }
  }

  /// Appends values to a plain vector.
  void read(int count, Vector target) {
    // Checked before the vector grows: a dictionary's count comes straight from the file.
    long bits = leaf.physical() == Type.BOOLEAN ? 1 : 8L * (leaf.width() == 0 ? 4 : leaf.width());
    if (count < 0 || count > (input.remaining() * 8 - bitsRead) / bits) {
      throw input.damaged();
    }
    int at = target.extend(count);
    long from = input.take((long) count * leaf.width());
    Buffer in = input.bytes;
    Buffer out = target.values();
    try {
      switch (leaf.conversion()) {
        case NONE -> out.fill(at, count, 0);
        case BOOLEAN -> booleans(in, from, out, at, count);
        case COPY, UNSIGNED_SMALL ->
            out.copyFrom(in, from, (long) at * leaf.width(), (long) count * leaf.width());
        case SCALED_INT32 -> ints(in, from, out, at, count, -1L);
        case UNSIGNED_INT32 -> ints(in, from, out, at, count, 0xFFFF_FFFFL);
        case SCALED_INT64 -> scaledLongs(in, from, out, at, count);
        case UNSIGNED_INT64 -> unsignedLongs(in, from, out, at, count);
        case INT96 -> int96(in, from, out, at, count);
        case FLOAT16 -> halfFloats(in, from, out, at, count);
        case DECIMAL_BYTES -> decimals(from, target, at, count);
        case BYTES -> Strings.read(leaf, input, from, target, at, count);
        case UUID -> uuids(in, from, target, at, count);
        case INTERVAL -> intervals(in, from, out, at, count);
      }
      AnnotatedValues.admit(leaf, out, at, count);
    } catch (ArithmeticException _) {
      throw leaf.malformed(
          "has a value beyond the range of "
              + leaf.type()
              + (leaf.physical() == Type.INT96 && leaf.type().precision() > 6
                  ? "; read_parquet(…, int96_as_micros => true) reads it"
                  : ""));
    }
  }

  private void booleans(Buffer in, long from, Buffer out, long at, int count) {
    for (int i = 0; i < count; i++) {
      long bit = bitsRead + i;
      out.setByte(at + i, in.getByte(from + (bit >>> 3)) >>> (bit & 7) & 1);
    }
    bitsRead += count;
  }

  private void ints(Buffer in, long from, Buffer out, long at, int count, long mask) {
    long factor = leaf.reading().factor();
    for (int i = 0; i < count; i++) {
      out.setLong(at + i, (in.getIntAt(from + 4L * i) & mask) * factor);
    }
  }

  private void scaledLongs(Buffer in, long from, Buffer out, long at, int count) {
    long factor = leaf.reading().factor();
    for (int i = 0; i < count; i++) {
      out.setLong(at + i, Math.multiplyExact(in.getLongAt(from + 8L * i), factor));
    }
  }

  private static void unsignedLongs(Buffer in, long from, Buffer out, long at, int count) {
    for (int i = 0; i < count; i++) {
      out.setLong(2 * (at + i), in.getLongAt(from + 8L * i));
      out.setLong(2 * (at + i) + 1, 0);
    }
  }

  private void int96(Buffer in, long from, Buffer out, long at, int count) {
    boolean micros = leaf.type().precision() == 6;
    for (int i = 0; i < count; i++) {
      long nanos = in.getLongAt(from + 12L * i);
      long days = in.getIntAt(from + 12L * i + 8) - JULIAN_DAY_OF_1970;
      // Spark's microseconds wrap on the way in, and come back only by wrapping again.
      out.setLong(
          at + i,
          micros
              ? days * MICROS_PER_DAY + Math.floorDiv(nanos, 1_000)
              : days < 0
                  ? Math.addExact(
                      Math.multiplyExact(days + 1, NANOS_PER_DAY), nanos - NANOS_PER_DAY)
                  : Math.addExact(Math.multiplyExact(days, NANOS_PER_DAY), nanos));
    }
  }

  private static void halfFloats(Buffer in, long from, Buffer out, long at, int count) {
    for (int i = 0; i < count; i++) {
      out.setFloat(at + i, Float.float16ToFloat((short) in.getIntAt(from + 2L * i)));
    }
  }

  private void decimals(long from, Vector target, long at, int count) {
    Buffer in = input.bytes;
    Buffer out = target.values();
    int width = leaf.width();
    boolean narrow = target.layout() == Layout.INT64;
    if (narrow && width > 0 && width <= 8) {
      for (int i = 0; i < count; i++) {
        out.setLong(at + i, bigEndian(in, from + (long) i * width, width));
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      int length = width > 0 ? width : input.nextInt();
      long start = width > 0 ? from + (long) i * width : input.take(length);
      long end = start + length;
      long low = bigEndian(in, Math.max(start, end - 8), Math.min(length, 8));
      long high =
          length <= 8
              ? low >> 63
              : bigEndian(in, Math.max(start, end - 16), Math.min(length - 8, 8));
      boolean fits = !narrow || high == low >> 63;
      for (long padding = start; padding < end - 16; padding++) {
        fits &= in.getByte(padding) == high >> 63;
      }
      if (!fits) {
        throw new ArithmeticException();
      }
      if (narrow) {
        out.setLong(at + i, low);
      } else {
        out.setLong(2 * (at + i), low);
        out.setLong(2 * (at + i) + 1, high);
      }
    }
  }

  /// Up to 8 bytes, sign-extended.
  private static long bigEndian(Buffer in, long start, int length) {
    return length == 0 ? 0 : Long.reverseBytes(in.getLongAt(start)) >> (Long.SIZE - 8 * length);
  }

  private static void uuids(Buffer in, long from, Vector target, long at, int count) {
    int end = target.values().getInt(at);
    Buffer text = target.ensureBytes(end + (long) count * UUID_LENGTH);
    for (int i = 0; i < count; i++) {
      for (int index = 0; index < 16; index++) {
        if (index == 4 || index == 6 || index == 8 || index == 10) {
          text.setByte(end++, '-');
        }
        int value = in.getByte(from + 16L * i + index);
        text.setByte(end++, HEX[value >> 4 & 15]);
        text.setByte(end++, HEX[value & 15]);
      }
      target.values().setInt(at + i + 1, end);
    }
  }

  private void intervals(Buffer in, long from, Buffer out, long at, int count) {
    for (int i = 0; i < count; i++) {
      long start = from + 12L * i;
      if (in.getIntAt(start) != 0) {
        throw leaf.malformed("has an interval with months, which have no fixed length");
      }
      long days = Math.multiplyExact(in.getIntAt(start + 4), MICROS_PER_DAY);
      out.setLong(
          at + i, Math.addExact(days, Integer.toUnsignedLong(in.getIntAt(start + 8)) * 1_000));
    }
  }
}
