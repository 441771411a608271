package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Items;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.VectorKernel;

/// The six comparisons of two vectors, and `NOT`. Each layout has one loop, which finds the outcome
/// and looks it up in a mask: bit 0 for less, 1 for equal, 2 for greater, 3 for a NaN.
final class ComparisonKernels {
  private static final int UNORDERED = 2;

  private ComparisonKernels() {}

  static VectorKernel of(Builtin comparison, Expr.Call call) {
    int mask =
        switch (comparison) {
          case LESS -> 0b0001;
          case EQUAL -> 0b0010;
          case GREATER -> 0b0100;
          case LESS_OR_EQUAL -> 0b0011;
          case GREATER_OR_EQUAL -> 0b0110;
          case NOT_EQUAL -> 0b1101;
          default -> throw Errors.unexpected(call);
        };
    boolean equality =
        comparison == comparison.mirrored() && !Items.holdFloats(call.args().getFirst().type());
    return switch (call.args().getFirst().type().layout()) {
      case INT32 -> VectorKernel.binary((a, b, out, size) -> ints(a, b, mask, out, size));
      case INT64 -> VectorKernel.binary((a, b, out, size) -> longs(a, b, mask, out, size));
      case FLOAT32 -> VectorKernel.binary((a, b, out, size) -> floats(a, b, mask, out, size));
      case FLOAT64 -> VectorKernel.binary((a, b, out, size) -> doubles(a, b, mask, out, size));
      case BYTES ->
          equality
              ? (args, out, size) -> equalText(args[0], args[1], mask, out.values(), size)
              : (args, out, size) -> ordered(args[0], args[1], mask, out.values(), size);
      case BYTE, INT128 -> (args, out, size) -> ordered(args[0], args[1], mask, out.values(), size);
    };
  }

  static boolean not(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, in.getByte(row) ^ 1);
    }
    return true;
  }

  private static int verdict(int mask, int sign) {
    return mask >> (sign + 1) & 1;
  }

  /// `Long.compare` without a branch.
  private static int sign(long a, long b) {
    long difference = a - b;
    long less = (difference ^ ((a ^ b) & (difference ^ a))) >> 63;
    return (int) (less | (difference | -difference) >>> 63);
  }

  private static int sign(double a, double b) {
    return Double.isNaN(a) || Double.isNaN(b) ? UNORDERED : sign(key(a), key(b));
  }

  private static long key(double value) {
    return Range.ascending(Double.doubleToRawLongBits(value + 0.0), Long.MAX_VALUE);
  }

  private static boolean ints(Buffer a, Buffer b, int mask, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, verdict(mask, Long.signum((long) a.getInt(row) - b.getInt(row))));
    }
    return true;
  }

  private static boolean longs(Buffer a, Buffer b, int mask, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, verdict(mask, sign(a.getLong(row), b.getLong(row))));
    }
    return true;
  }

  private static boolean floats(Buffer a, Buffer b, int mask, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, verdict(mask, sign(a.getFloat(row), b.getFloat(row))));
    }
    return true;
  }

  private static boolean doubles(Buffer a, Buffer b, int mask, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, verdict(mask, sign(a.getDouble(row), b.getDouble(row))));
    }
    return true;
  }

  private static boolean equalText(Vector a, Vector b, int mask, Buffer out, int size) {
    Vector entries = b.dictionary();
    if (a.dictionary() == null && entries != null && entries.size() == 1) {
      return equalsConstant(
          a.values(), a.bytes(), entries.bytes(), entries.end(0), mask, out, size);
    }
    for (int row = 0; row < size; row++) {
      int from = a.start(row);
      int other = b.start(row);
      int length = a.end(row) - from;
      boolean equal =
          length == b.end(row) - other && Bytes.equal(a.text(), from, b.text(), other, length);
      out.setByte(row, verdict(mask, equal ? 0 : 1));
    }
    return true;
  }

  /// Compares all lengths first, without a branch; few rows are then left to read.
  private static boolean equalsConstant(
      Buffer offsets, Buffer text, Buffer constant, int length, int mask, Buffer out, int size) {
    int ifEqual = verdict(mask, 0);
    for (int row = 0; row < size; row++) {
      int difference = offsets.getInt(row + 1L) - offsets.getInt(row) - length;
      out.setByte(row, (difference | -difference) >>> 31 ^ ifEqual);
    }
    for (int row = 0; row < size && length > 0; row++) {
      if (out.getByte(row) == ifEqual
          && !Bytes.equal(text, offsets.getInt(row), constant, 0, length)) {
        out.setByte(row, ifEqual ^ 1);
      }
    }
    return true;
  }

  private static boolean ordered(Vector a, Vector b, int mask, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setByte(row, verdict(mask, Integer.signum(Order.compare(a, row, b, row))));
    }
    return true;
  }
}
