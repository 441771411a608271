package dev.isinglass.storage.array.model;

import dev.isinglass.storage.file.MalformedFileException;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/// How one value of an array is stored.
///
/// @param size in bytes
public record Element(Family family, int size, boolean bigEndian) {
  public static final Element CHAR = new Element(Family.CHAR, 1, false);

  /// Once read, two 32-bit integers: an offset into [RawValues#text], and a length.
  public static final Element STRING = new Element(Family.STRING, 8, false);

  /// Stands in for a type that cannot be read.
  public static final Element OTHER = new Element(Family.OTHER, 1, false);

  public enum Family {
    SIGNED,
    UNSIGNED,
    FLOAT,
    BOOLEAN,
    /// One byte of text, which a dimension may gather into strings.
    CHAR,
    /// Text of a fixed number of bytes.
    TEXT,
    /// Text of a fixed number of 32-bit code points.
    UTF32,
    /// Text of any length.
    STRING,
    OTHER
  }

  public Element {
    if (size < 1) {
      throw new MalformedFileException("it has a type of " + size + " bytes");
    }
  }

  public boolean isNumber() {
    return family == Family.SIGNED || family == Family.UNSIGNED || family == Family.FLOAT;
  }

  /// A stored number, as an [Attribute] holds it.
  public Number number(ByteBuffer bytes) {
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits |= (bytes.get() & 0xFFL) << (8 * (bigEndian ? size - 1 - i : i));
    }
    if (family != Family.FLOAT) {
      return family == Family.UNSIGNED && bits < 0
          ? new BigInteger(Long.toUnsignedString(bits))
          : (Number) extend(bits);
    }
    return switch (size) {
      case 2 -> Float.valueOf(Float.float16ToFloat((short) bits));
      case 4 -> Float.valueOf(Float.intBitsToFloat((int) bits));
      default -> Double.valueOf(Double.longBitsToDouble(bits));
    };
  }

  /// The inverse of [#number].
  public byte[] bytes(Number value) {
    long bits =
        family != Family.FLOAT
            ? value.longValue()
            : switch (size) {
              case 2 -> Float.floatToFloat16(value.floatValue());
              case 4 -> Float.floatToRawIntBits(value.floatValue());
              default -> Double.doubleToRawLongBits(value.doubleValue());
            };
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      bytes[bigEndian ? size - 1 - i : i] = (byte) (bits >>> (8 * i));
    }
    return bytes;
  }

  /// The integer of this type that has the given low bits.
  public long extend(long bits) {
    int unused = 64 - 8 * size;
    return family == Family.SIGNED ? bits << unused >> unused : bits << unused >>> unused;
  }

  /// What NetCDF writes for a number that was never given, unless a `_FillValue` is.
  public Number defaultFill() {
    if (family == Family.FLOAT) {
      return 9.969209968386869e36;
    }
    long step = size == 8 ? 2 : 1;
    return family == Family.SIGNED ? (-1L << (8 * size - 1)) + step : extend(-step);
  }

  /// As NumPy names it.
  @Override
  public String toString() {
    return switch (family) {
      case SIGNED -> "int" + 8 * size;
      case UNSIGNED -> "uint" + 8 * size;
      case FLOAT -> "float" + 8 * size;
      case BOOLEAN -> "bool";
      case CHAR -> "char";
      case TEXT, UTF32, STRING -> "string";
      case OTHER -> "other";
    };
  }
}
