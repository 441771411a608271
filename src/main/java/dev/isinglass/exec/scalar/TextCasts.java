package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.function.Numerals;
import dev.isinglass.expr.function.RowCursor;
import dev.isinglass.expr.function.RowKernel;
import dev.isinglass.expr.function.RowOutput;
import dev.isinglass.expr.number.Int128;
import dev.isinglass.expr.number.Integers;
import dev.isinglass.expr.time.TimeArithmetic;
import dev.isinglass.expr.time.TimeLayout;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/// The common rows of casts to and from text. `Casts` defines them all, and does the other rows.
final class TextCasts {
  /// No two decimals of so many digits are the same DOUBLE.
  private static final int SURE_DIGITS = 15;

  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();

  private TextCasts() {}

  static @Nullable RowKernel of(DataType from, DataType to) {
    if (to.kind() == Kind.VARCHAR) {
      return writer(from);
    }
    return from.kind() != Kind.VARCHAR
        ? null
        : switch (to.kind()) {
          case DOUBLE -> TextCasts::readDouble;
          case DATE, TIMESTAMP, TIMESTAMP_TZ -> TimeLayout.cast(to);
          default -> null;
        };
  }

  private static @Nullable RowKernel writer(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> type.layout() == Layout.INT64 ? decimals(type.scale()) : null;
      case DOUBLE -> TextCasts::writeDouble;
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> times(type);
      default -> null;
    };
  }

  static boolean writeIntegers(Vector[] args, Vector out, int size) {
    Buffer text = out.ensureBytes((long) Numerals.LONGEST * size);
    int end = 0;
    for (int row = 0; row < size; row++) {
      end = Numerals.write(Integers.get(args[0], row), 0, text, end);
      out.values().setInt(row + 1L, end);
    }
    return true;
  }

  private static RowKernel decimals(int scale) {
    long unit = Int128.powerOfTen(scale);
    return (args, out) -> {
      long size = Math.abs(args.integer(0));
      signed(args.integer(0) < 0, out).digits(size / unit, 0);
      (scale == 0 ? out : out.append('.').digits(size % unit, scale)).end();
    };
  }

  /// A decimal of at most [#SURE_DIGITS] that reads back as the value is the only one, and so the
  /// shortest. Measurements are nearly all such; the JDK finds the digits of other numbers.
  private static void writeDouble(RowCursor args, RowOutput out) {
    double value = args.real(0);
    double size = Math.abs(value);
    if (size != 0 && !(size >= 1e-4 && size < 1e15)) {
      return;
    }
    long whole = (long) size;
    int scale = SURE_DIGITS;
    while (whole >= Int128.powerOfTen(SURE_DIGITS - scale)) {
      scale--;
    }
    long unit = Int128.powerOfTen(scale);
    double scaled = Math.rint(size * (double) unit);
    if (scaled / (double) unit == size) {
      signed(Double.doubleToRawLongBits(value) < 0, out).digits(whole, 0);
      fraction((long) scaled - whole * unit, scale, out).end();
    } else if (size >= 1e-3 && size < 1e7) {
      out.begin().append(Double.toString(value)).end();
    }
  }

  private static RowKernel times(DataType type) {
    long unitsPerDay = TimeArithmetic.unitsPerDay(type);
    long nanosPerUnit = TimeField.DAY.nanos() / unitsPerDay;
    return (args, out) -> {
      long days = Math.floorDiv(args.integer(0), unitsPerDay);
      if (days < FIRST_DAY) {
        return;
      }
      LocalDate date = LocalDate.ofEpochDay(days);
      out.begin().digits(date.getYear(), 4).append('-').digits(date.getMonthValue(), 2);
      out.append('-').digits(date.getDayOfMonth(), 2);
      if (type.kind() != Kind.DATE) {
        long nanos = (args.integer(0) - days * unitsPerDay) * nanosPerUnit;
        long seconds = nanos / 1_000_000_000;
        out.append(' ').digits(seconds / 3600, 2).append(':').digits(seconds / 60 % 60, 2);
        fraction(nanos % 1_000_000_000, 9, out.append(':').digits(seconds % 60, 2));
      }
      (type.kind() == Kind.TIMESTAMP_TZ ? out.append("+00") : out).end();
    };
  }

  private static RowOutput signed(boolean negative, RowOutput out) {
    return negative ? out.begin().append('-') : out.begin();
  }

  /// A point and so many digits, less the zeros at their end; nothing for 0.
  private static RowOutput fraction(long digits, int count, RowOutput out) {
    if (digits == 0) {
      return out;
    }
    long left = digits;
    int width = count;
    for (; left % 10_000 == 0; width -= 4) {
      left /= 10_000;
    }
    for (; left % 10 == 0; width--) {
      left /= 10;
    }
    return out.append('.').digits(left, width);
  }

  /// Takes a minus, and few enough digits around a point that one division rounds them.
  private static void readDouble(RowCursor args, RowOutput out) {
    Buffer text = args.bytes(0);
    int end = args.end(0);
    boolean negative = text.getByte(args.start(0)) == '-';
    int start = args.start(0) + (negative ? 1 : 0);
    int point = -1;
    long digits = 0;
    for (int at = start; at < end; at++) {
      int unit = text.getByte(at);
      if (unit >= '0' && unit <= '9') {
        digits = digits * 10 + (unit - '0');
      } else if (unit == '.' && point < 0) {
        point = at;
      } else {
        return;
      }
    }
    int count = end - start - (point < 0 ? 0 : 1);
    if (count > 0 && count <= SURE_DIGITS) {
      double size = (double) digits / (double) Int128.powerOfTen(point < 0 ? 0 : end - point - 1);
      out.real(negative ? -size : size);
    }
  }
}
