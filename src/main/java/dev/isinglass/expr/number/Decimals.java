package dev.isinglass.expr.number;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.VectorKernel;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// Decimal arithmetic. Values that fit 64 bits take tight loops, whatever their type's width;
/// longer ones go through [Int128], and only a product of two such is left to `BigDecimal`.
public final class Decimals {
  /// Leaves the result in `left`.
  @FunctionalInterface
  private interface Operation {
    boolean apply(Int128 left, Int128 right);
  }

  private Decimals() {}

  static @Nullable VectorKernel arithmetic(Builtin operator, Expr.Call call) {
    DataType type = call.type();
    int leftScale = call.args().getFirst().type().scale();
    int rightScale = call.args().getLast().type().scale();
    int scale = type.scale();
    return switch (operator) {
      case ADD, SUBTRACT ->
          sum(type, scale - leftScale, scale - rightScale, operator == Builtin.SUBTRACT);
      case MULTIPLY -> product(type, scale - leftScale - rightScale);
      case DIVIDE ->
          wide(
              (a, b) ->
                  b.isLong() && a.rescale(scale + rightScale - leftScale) && a.divide(b.low()));
      case NEGATE -> wide((a, _) -> a.multiply(-1));
      default -> null;
    };
  }

  /// From an integer or a decimal to a decimal, rounded half away from zero.
  public static VectorKernel rescale(DataType from, DataType to) {
    int digits = to.scale() - from.scale();
    if (digits >= 0
        && digits <= Int128.LONGEST_POWER
        && from.layout() != Layout.INT128
        && Casts.isTotal(from, to)) {
      long factor = Int128.powerOfTen(digits);
      return to.layout() == Layout.INT128
          ? (args, out, size) -> widen(args[0], factor, out.values(), size)
          : (args, out, size) -> scale(args[0], factor, out.values(), size);
    }
    return wide((a, _) -> a.rescale(digits));
  }

  /// Correctly rounded: by one division where both of its operands are exact.
  public static boolean toDouble(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    int scale = in.type().scale();
    double divisor = Math.pow(10, scale);
    Int128 value = new Int128();
    for (int row = 0; row < size; row++) {
      value.load(in, row);
      boolean exact = scale <= 22 && value.isLong() && (value.low() ^ value.low() >> 63) < 1L << 53;
      out.values().setDouble(row, exact ? value.low() / divisor : slowly(in, row));
    }
    return true;
  }

  private static double slowly(Vector in, int row) {
    return Values.get(in, row) instanceof BigDecimal value ? value.doubleValue() : 0;
  }

  private static VectorKernel sum(
      DataType type, int leftDigits, int rightDigits, boolean subtract) {
    if (type.layout() == Layout.INT64) {
      long left = Int128.powerOfTen(leftDigits);
      long right = Int128.powerOfTen(rightDigits) * (subtract ? -1 : 1);
      return VectorKernel.binary((a, b, out, size) -> shortSum(a, left, b, right, out, size));
    }
    return wide(
        (a, b) -> {
          b.negateIf(subtract);
          return a.rescale(leftDigits) && b.rescale(rightDigits) && a.add(b);
        });
  }

  private static VectorKernel product(DataType type, int digits) {
    if (type.layout() == Layout.INT64) {
      return VectorKernel.binary(Integers::multiplyLongs);
    }
    VectorKernel wide = wide((a, b) -> b.isLong() && a.multiply(b.low()) && a.rescale(digits));
    VectorKernel swapped =
        (args, out, size) -> wide.apply(new Vector[] {args[1], args[0]}, out, size);
    VectorKernel ofLongs = Decimals::productOfLongs;
    return (digits == 0 ? ofLongs.orElse(wide) : wide).orElse(swapped);
  }

  /// The result's type has a digit more than either operand, so nothing overflows.
  private static boolean shortSum(
      Buffer a, long aFactor, Buffer b, long bFactor, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setLong(row, a.getLong(row) * aFactor + b.getLong(row) * bFactor);
    }
    return true;
  }

  /// The product of two 64-bit values always has 38 digits or fewer.
  private static boolean productOfLongs(Vector[] args, Vector out, int size) {
    boolean leftWide = args[0].layout() == Layout.INT128;
    boolean rightWide = args[1].layout() == Layout.INT128;
    Buffer a = args[0].values();
    Buffer b = args[1].values();
    if (leftWide && rightWide) {
      return wideTimesWide(a, b, out.values(), size);
    }
    if (leftWide || rightWide) {
      return wideTimesShort(leftWide ? a : b, leftWide ? b : a, out.values(), size);
    }
    return shortTimesShort(a, b, out.values(), size);
  }

  private static boolean shortTimesShort(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      setProduct(out, row, a.getLong(row), b.getLong(row));
    }
    return true;
  }

  private static boolean wideTimesShort(Buffer a, Buffer b, Buffer out, int size) {
    long excess = 0;
    for (int row = 0; row < size; row++) {
      excess |= excess(a, row);
      setProduct(out, row, a.getLong(2L * row), b.getLong(row));
    }
    return excess == 0;
  }

  private static boolean wideTimesWide(Buffer a, Buffer b, Buffer out, int size) {
    long excess = 0;
    for (int row = 0; row < size; row++) {
      excess |= excess(a, row) | excess(b, row);
      setProduct(out, row, a.getLong(2L * row), b.getLong(2L * row));
    }
    return excess == 0;
  }

  /// Zero if a 128-bit value fits 64.
  private static long excess(Buffer wide, int row) {
    return wide.getLong(2L * row + 1) ^ wide.getLong(2L * row) >> 63;
  }

  private static void setProduct(Buffer out, int row, long a, long b) {
    out.setLong(2L * row, a * b);
    out.setLong(2L * row + 1, Math.multiplyHigh(a, b));
  }

  private static boolean scale(Vector in, long factor, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setLong(row, Integers.get(in, row) * factor);
    }
    return true;
  }

  private static boolean widen(Vector in, long factor, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      setProduct(out, row, Integers.get(in, row), factor);
    }
    return true;
  }

  private static VectorKernel wide(Operation operation) {
    Int128 left = new Int128();
    Int128 right = new Int128();
    return (args, out, size) -> {
      for (int row = 0; row < size; row++) {
        left.load(args[0], row);
        right.load(args[args.length - 1], row);
        if (!operation.apply(left, right) || !left.store(out, row)) {
          return false;
        }
      }
      return true;
    };
  }
}
