package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.VectorKernel;
import dev.isinglass.expr.number.Decimals;
import dev.isinglass.expr.number.Floats;
import dev.isinglass.expr.number.Int128;
import dev.isinglass.expr.number.Integers;
import dev.isinglass.expr.time.TimeArithmetic;
import org.jspecify.annotations.Nullable;

/// The fast forms of the common casts. [Casts] defines every cast, and does the rest.
final class CastKernels {

  private CastKernels() {}

  static Implementation of(Expr.Call call) {
    DataType from = call.args().getFirst().type();
    DataType to = call.type();
    return Implementation.of(
            kernel(from, to),
            call.function() == Builtin.TRY_CAST
                ? args -> Casts.tryConvert(args.get(0), from, to)
                : args -> Casts.convert(args.get(0), from, to))
        .tryingFirst(TextCasts.of(from, to));
  }

  private static @Nullable VectorKernel kernel(DataType from, DataType to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (a.isInteger() && b == Kind.VARCHAR) {
      return TextCasts::writeIntegers;
    }
    if (a.isNumeric() && b.isNumeric()) {
      return numbers(from, to);
    }
    if (a == Kind.VARCHAR && b.isInteger()) {
      return CastKernels::parseIntegers;
    }
    if (a == Kind.BOOLEAN && b.isInteger()) {
      return CastKernels::countTruths;
    }
    if (a == Kind.DATE && b.isTimestamp()) {
      long unitsPerDay = TimeArithmetic.unitsPerDay(to);
      return Integers.map(days -> Math.multiplyExact(days, unitsPerDay));
    }
    if (a.isTimestamp() && b == Kind.DATE) {
      long unitsPerDay = TimeArithmetic.unitsPerDay(from);
      return Integers.mapGrains(unitsPerDay, days -> days);
    }
    if ((a.isTimestamp() && b.isTimestamp()) || (a == Kind.INTERVAL && b == a)) {
      return switch (Integer.signum(to.precision() - from.precision())) {
        case 1 -> Integers.map(time -> Math.multiplyExact(time, 1000));
        case -1 -> Integers.map(time -> Math.floorDiv(time, 1000));
        default -> Integers.map(time -> time);
      };
    }
    return null;
  }

  private static @Nullable VectorKernel numbers(DataType from, DataType to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (b == Kind.DECIMAL) {
      return a.isFloat() ? null : Decimals.rescale(from, to);
    }
    if (b == Kind.DOUBLE) {
      return switch (a) {
        case DECIMAL -> Decimals::toDouble;
        case REAL -> VectorKernel.unary(CastKernels::widenFloats);
        case DOUBLE -> null;
        case BIGINT -> VectorKernel.unary(CastKernels::longsToDoubles);
        default -> VectorKernel.unary(CastKernels::intsToDoubles);
      };
    }
    if (b == Kind.REAL) {
      return a == Kind.DOUBLE ? VectorKernel.unary(CastKernels::narrowDoubles) : null;
    }
    if (a.isFloat()) {
      return CastKernels::truncate;
    }
    if (a == Kind.DECIMAL) {
      long unit = Int128.powerOfTen(from.scale());
      return from.layout() == Layout.INT64 ? Integers.map(unscaled -> unscaled / unit) : null;
    }
    return from.layout() == Layout.INT32 && b == Kind.BIGINT
        ? VectorKernel.unary(CastKernels::widenInts)
        : Integers.map(x -> x);
  }

  private static boolean widenInts(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setLong(row, in.getInt(row));
    }
    return true;
  }

  private static boolean widenFloats(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, in.getFloat(row));
    }
    return true;
  }

  private static boolean intsToDoubles(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, in.getInt(row));
    }
    return true;
  }

  private static boolean longsToDoubles(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      out.setDouble(row, (double) in.getLong(row));
    }
    return true;
  }

  private static boolean narrowDoubles(Buffer in, Buffer out, int size) {
    for (int row = 0; row < size; row++) {
      double value = in.getDouble(row);
      if (Float.isInfinite((float) value) && Double.isFinite(value)) {
        return false;
      }
      out.setFloat(row, (float) value);
    }
    return true;
  }

  private static boolean truncate(Vector[] args, Vector out, int size) {
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      double value = Floats.get(args[0], row);
      if (!(Math.abs(value) < 0x1p63)) {
        return false;
      }
      magnitudes |= Integers.set(out, row, (long) value);
    }
    return magnitudes <= Types.largest(out.type());
  }

  private static boolean countTruths(Vector[] args, Vector out, int size) {
    for (int row = 0; row < size; row++) {
      Integers.set(out, row, args[0].values().getByte(row));
    }
    return true;
  }

  /// Takes only a minus sign and up to 18 digits.
  private static boolean parseIntegers(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    Buffer text = in.text();
    long magnitudes = 0;
    for (int row = 0; row < size; row++) {
      int end = in.end(row);
      boolean negative = text.getByte(in.start(row)) == '-';
      int start = in.start(row) + (negative ? 1 : 0);
      if (start >= end || end - start > Int128.LONGEST_POWER) {
        return false;
      }
      long value = 0;
      for (int at = start; at < end; at++) {
        int digit = text.getByte(at) - '0';
        if (digit < 0 || digit > 9) {
          return false;
        }
        value = value * 10 + digit;
      }
      magnitudes |= Integers.set(out, row, negative ? -value : value);
    }
    return magnitudes <= Types.largest(out.type());
  }
}
