package dev.isinglass.expr.number;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.function.VectorKernel;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/// Checked kernels for everything that is stored as a 32- or 64-bit integer. A loop gathers its
/// overflows in one word and tests that at the end.
public final class Integers {
  private Integers() {}

  public static long get(Vector values, int row) {
    return values.layout() == Layout.INT32
        ? values.values().getInt(row)
        : values.values().getLong(row);
  }

  /// `ADD` to `MODULO`, where the arguments have the result's layout.
  static VectorKernel arithmetic(Builtin operator, DataType type) {
    long largest = Types.largest(type);
    boolean narrow = type.layout() == Layout.INT32;
    return switch (operator) {
      case ADD ->
          VectorKernel.binary(
              narrow
                  ? (a, b, out, size) -> addInts(a, b, 1, largest, out, size)
                  : Integers::addLongs);
      case SUBTRACT ->
          VectorKernel.binary(
              narrow
                  ? (a, b, out, size) -> addInts(a, b, -1, largest, out, size)
                  : Integers::subtractLongs);
      case MULTIPLY ->
          VectorKernel.binary(
              narrow
                  ? (a, b, out, size) -> multiplyInts(a, b, largest, out, size)
                  : Integers::multiplyLongs);
      case DIVIDE ->
          VectorKernel.binary(
              narrow
                  ? (a, b, out, size) -> divideInts(a, b, largest, out, size)
                  : Integers::divideLongs);
      case MODULO ->
          VectorKernel.binary(narrow ? Integers::remainderOfInts : Integers::remainderOfLongs);
      default -> throw new IllegalArgumentException(operator + " is no arithmetic operator");
    };
  }

  /// A function of the last argument, which may throw to say "out of range".
  public static VectorKernel map(LongUnaryOperator function) {
    return (args, out, size) -> {
      Vector in = args[args.length - 1];
      long magnitudes = 0;
      for (int row = 0; row < size; row++) {
        magnitudes |= set(out, row, function.applyAsLong(get(in, row)));
      }
      return magnitudes <= Types.largest(out.type());
    };
  }

  /// A function of how many whole `grain`s the last argument holds. Times mostly come in order, so
  /// it is worked out once for each run of rows in one grain.
  public static VectorKernel mapGrains(long grain, LongUnaryOperator function) {
    return (args, out, size) -> {
      Vector in = args[args.length - 1];
      long magnitudes = 0;
      long low = 0;
      long high = 0;
      long result = 0;
      for (int row = 0; row < size; row++) {
        long value = get(in, row);
        if (value < low || value >= high) {
          long grains = Math.floorDiv(value, grain);
          result = function.applyAsLong(grains);
          // At either end of the range one bound wraps around, and the run is empty.
          low = grains * grain;
          high = low + grain;
        }
        magnitudes |= set(out, row, result);
      }
      return magnitudes <= Types.largest(out.type());
    };
  }

  /// A function of two arguments, which may throw to say "out of range".
  public static VectorKernel combine(LongBinaryOperator function) {
    return (args, out, size) -> {
      long magnitudes = 0;
      for (int row = 0; row < size; row++) {
        magnitudes |= set(out, row, function.applyAsLong(get(args[0], row), get(args[1], row)));
      }
      return magnitudes <= Types.largest(out.type());
    };
  }

  /// Writes a value, and returns its [#magnitude].
  public static long set(Vector out, int row, long value) {
    if (out.layout() == Layout.INT32) {
      out.values().setInt(row, (int) value);
    } else {
      out.values().setLong(row, value);
    }
    return magnitude(value);
  }

  /// At most a type's largest value, exactly if the type holds `value`.
  static long magnitude(long value) {
    return value ^ value >> 63;
  }

  static boolean multiplyLongs(Buffer a, Buffer b, Buffer out, int size) {
    long excess = 0;
    for (int row = 0; row < size; row++) {
      long x = a.getLong(row);
      long y = b.getLong(row);
      excess |= Math.multiplyHigh(x, y) ^ ((x * y) >> 63);
      out.setLong(row, x * y);
    }
    return excess == 0;
  }

  private static boolean addInts(
      Buffer a, Buffer b, long sign, long largest, Buffer out, int size) {
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      long sum = a.getInt(row) + sign * b.getInt(row);
      magnitudes |= magnitude(sum);
      out.setInt(row, (int) sum);
    }
    return magnitudes <= largest;
  }

  private static boolean multiplyInts(Buffer a, Buffer b, long largest, Buffer out, int size) {
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      long product = (long) a.getInt(row) * b.getInt(row);
      magnitudes |= magnitude(product);
      out.setInt(row, (int) product);
    }
    return magnitudes <= largest;
  }

  private static boolean addLongs(Buffer a, Buffer b, Buffer out, int size) {
    long signs = 0;
    for (int row = 0; row < size; row++) {
      long x = a.getLong(row);
      long y = b.getLong(row);
      signs |= (x ^ (x + y)) & (y ^ (x + y));
      out.setLong(row, x + y);
    }
    return signs >= 0;
  }

  private static boolean subtractLongs(Buffer a, Buffer b, Buffer out, int size) {
    long signs = 0;
    for (int row = 0; row < size; row++) {
      long x = a.getLong(row);
      long y = b.getLong(row);
      signs |= (x ^ y) & (x ^ (x - y));
      out.setLong(row, x - y);
    }
    return signs >= 0;
  }

  private static boolean divideInts(Buffer a, Buffer b, long largest, Buffer out, int size) {
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      int quotient = Math.divideExact(a.getInt(row), b.getInt(row));
      magnitudes |= magnitude(quotient);
      out.setInt(row, quotient);
    }
    return magnitudes <= largest;
  }

  private static boolean divideLongs(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setLong(row, Math.divideExact(a.getLong(row), b.getLong(row)));
    }
    return true;
  }

  private static boolean remainderOfInts(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setInt(row, a.getInt(row) % b.getInt(row));
    }
    return true;
  }

  private static boolean remainderOfLongs(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setLong(row, a.getLong(row) % b.getLong(row));
    }
    return true;
  }
}
