package dev.isinglass.expr.number;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.function.VectorKernel;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/// Kernels for REAL and DOUBLE. The cheap DOUBLE operations have a loop each, which the JIT turns
/// into SIMD; the rest share a loop that calls a function.
public final class Floats {
  private Floats() {}

  public static double get(Vector values, int row) {
    return values.layout() == Layout.FLOAT64
        ? values.values().getDouble(row)
        : values.values().getFloat(row);
  }

  /// A REAL result is the DOUBLE one rounded, which for these five is exact.
  static VectorKernel arithmetic(Builtin operator, DataType type) {
    boolean real = type.kind() == Kind.REAL;
    return switch (operator) {
      case ADD -> real ? combine(Double::sum) : VectorKernel.binary(Floats::add);
      case SUBTRACT -> real ? combine((a, b) -> a - b) : VectorKernel.binary(Floats::subtract);
      case MULTIPLY -> real ? combine((a, b) -> a * b) : VectorKernel.binary(Floats::multiply);
      case DIVIDE -> real ? combine((a, b) -> a / b) : VectorKernel.binary(Floats::divide);
      case MODULO -> combine((a, b) -> a % b);
      default -> throw new IllegalArgumentException(operator + " is no arithmetic operator");
    };
  }

  /// A function of the first argument.
  static VectorKernel map(DoubleUnaryOperator function) {
    return (args, out, size) -> {
      Vector in = args[0];
      for (int row = 0; row < size; row++) {
        set(out, row, function.applyAsDouble(get(in, row)));
      }
      return true;
    };
  }

  static VectorKernel combine(DoubleBinaryOperator function) {
    return (args, out, size) -> {
      for (int row = 0; row < size; row++) {
        set(out, row, function.applyAsDouble(get(args[0], row), get(args[1], row)));
      }
      return true;
    };
  }

  static VectorKernel test(DoublePredicate predicate) {
    return VectorKernel.unary(
        (in, out, size) -> {
          for (int row = 0; row < size; row++) {
            out.setByte(row, predicate.test(in.getDouble(row)) ? 1 : 0);
          }
          return true;
        });
  }

  static void set(Vector out, int row, double value) {
    if (out.layout() == Layout.FLOAT64) {
      out.values().setDouble(row, value);
    } else {
      out.values().setFloat(row, (float) value);
    }
  }

  static boolean negate(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, -in.getDouble(row));
    }
    return true;
  }

  static boolean abs(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, Math.abs(in.getDouble(row)));
    }
    return true;
  }

  static boolean floor(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, Math.floor(in.getDouble(row)));
    }
    return true;
  }

  /// Gives up if a sign bit is set, which also leaves -0 and some NaNs to a slower kernel.
  static boolean sqrt(Buffer in, Buffer out, int size) {
    long signs = 0;
    for (int row = 0; row < size; row++) {
      signs |= in.getLong(row);
    }
    for (int row = 0; row < size; row++) {
      out.setDouble(row, Math.sqrt(in.getDouble(row)));
    }
    return signs >= 0;
  }

  static boolean multiply(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, a.getDouble(row) * b.getDouble(row));
    }
    return true;
  }

  private static boolean add(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, a.getDouble(row) + b.getDouble(row));
    }
    return true;
  }

  private static boolean subtract(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, a.getDouble(row) - b.getDouble(row));
    }
    return true;
  }

  private static boolean divide(Buffer a, Buffer b, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, a.getDouble(row) / b.getDouble(row));
    }
    return true;
  }
}
