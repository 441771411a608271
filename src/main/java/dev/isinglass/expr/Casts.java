package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Which casts exist, and what each does to one boxed value. The kernels agree with [#convert].
///
/// Casts to integers truncate, casts to decimals round half away from zero (a float by its shortest
/// decimal form), and casts to a coarser time round down. Time zones are UTC.
public final class Casts {
  private Casts() {}

  /// Whether `CAST` can be asked for this.
  public static boolean isAllowed(DataType from, DataType to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (a == Kind.NULL || b == Kind.VARCHAR || (a == Kind.VARCHAR && ListParser.reads(to))) {
      return true;
    }
    if (a.isNested() || b.isNested()) {
      return eachChild(from, to, Casts::isAllowed);
    }
    return a == b
        || (a == Kind.VARCHAR && b != Kind.NULL)
        || (a.isNumeric() && b.isNumeric())
        || (a == Kind.BOOLEAN && b.isNumeric())
        || (a.isInteger() && b == Kind.BOOLEAN)
        || (Types.isPointInTime(a) && Types.isPointInTime(b))
        || (a.isTimestamp() && b == Kind.TIME);
  }

  /// Whether a value is converted without being asked, as an argument is.
  public static boolean isImplicit(DataType from, DataType to) {
    return (to.kind() == Kind.REAL && from.kind().isNumeric() && from.kind() != Kind.DOUBLE)
        || Types.common(to, from).filter(to::equals).isPresent();
  }

  /// Whether every value converts, so that the cast cannot fail.
  public static boolean isTotal(DataType from, DataType to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (from.equals(to) || a == Kind.NULL || (b == Kind.VARCHAR && !a.isNested())) {
      return true;
    }
    if (a.isNested()) {
      return eachChild(from, to, Casts::isTotal);
    }
    if (a.isNumeric()) {
      return b.isFloat()
          ? a != Kind.DOUBLE
          : b == Kind.BOOLEAN || (!a.isFloat() && holdsWholePart(from, to));
    }
    return (a == Kind.BOOLEAN && b != Kind.DECIMAL)
        || ((a.isTimestamp() || a == Kind.INTERVAL) && to.precision() <= from.precision());
  }

  /// Whether each value that converts keeps its exact meaning, so that order and equality stay.
  public static boolean isExact(DataType from, DataType to) {
    Kind a = from.kind();
    Kind b = to.kind();
    if (a.isNumeric() && b.isNumeric()) {
      return b.isFloat()
          ? a == b || (b == Kind.DOUBLE && (a == Kind.REAL || from.layout() == Layout.INT32))
          : !a.isFloat() && to.scale() >= from.scale();
    }
    boolean timed = (Types.isPointInTime(a) && b.isTimestamp()) || (a == b && a == Kind.INTERVAL);
    return from.equals(to) || (timed && to.precision() >= from.precision());
  }

  /// The value, which is not NULL, in another type.
  ///
  /// @throws IsinglassException `BAD_VALUE` for text that is no such value, and `ARITHMETIC` for
  ///     a value out of range
  public static Object convert(Object value, DataType from, DataType to) {
    Object converted = tryConvert(value, from, to);
    if (converted != null) {
      return converted;
    }
    if (value instanceof String text && ValueParser.parse(text, to) == null) {
      throw new IsinglassException(
          ErrorCode.BAD_VALUE, ValueText.quoteBriefly(text) + " is not a valid " + to);
    }
    String shown = ValueText.abbreviate(ValueText.of(value, from));
    throw new IsinglassException(ErrorCode.ARITHMETIC, shown + " is out of range for " + to);
  }

  /// As [#convert], but null where that would fail.
  public static @Nullable Object tryConvert(Object value, DataType from, DataType to) {
    if (from.equals(to)) {
      return value;
    }
    if (to.kind() == Kind.VARCHAR) {
      return ValueText.of(value, from);
    }
    if (from.kind().isNested()) {
      return nested((List<?>) value, from, to);
    }
    Object source = value instanceof String text ? ValueParser.parse(text, to) : value;
    return source == null ? null : flat(source, from, to);
  }

  /// A value that the type has room for, rounded to its scale or unit; else null.
  public static @Nullable Object fit(Object value, DataType type) {
    return flat(value, type, type);
  }

  private static @Nullable Object flat(Object value, DataType from, DataType to) {
    return switch (value) {
      case Boolean truth -> to.kind() == Kind.BOOLEAN ? truth : integer(truth ? 1 : 0, to);
      case Long whole -> integer(whole, to);
      case BigDecimal decimal -> decimal(decimal, to);
      case Double real -> real(real, from, to);
      case LocalDate date when to.kind() != Kind.DATE -> flat(date.atStartOfDay(), from, to);
      case Instant instant when to.kind() == Kind.DATE || to.kind() == Kind.TIME ->
          flat(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), from, to);
      case LocalDateTime time when to.kind() == Kind.DATE -> flat(time.toLocalDate(), from, to);
      case LocalDateTime time when to.kind() == Kind.TIME -> time.toLocalTime();
      case LocalDate _, LocalDateTime _, Instant _, Duration _, Period _ -> stored(value, to);
      default -> value;
    };
  }

  private static @Nullable Object stored(Object time, DataType to) {
    try {
      long stored = Values.unbox(to, time);
      return to.layout() == Layout.INT32 && stored != (int) stored ? null : Values.box(to, stored);
    } catch (ArithmeticException outOfRange) {
      return null;
    }
  }

  private static @Nullable Object integer(long value, DataType to) {
    return switch (to.kind()) {
      case BOOLEAN -> value != 0;
      case REAL -> (double) (float) value;
      case DOUBLE -> (double) value;
      case DECIMAL -> decimal(BigDecimal.valueOf(value), to);
      default -> value > Types.largest(to) || value < ~Types.largest(to) ? null : value;
    };
  }

  private static @Nullable Object decimal(BigDecimal value, DataType to) {
    if (to.kind().isFloat()) {
      return to.kind() == Kind.REAL ? (double) value.floatValue() : value.doubleValue();
    }
    // Checked first, because rescaling 1e999999999 would build all of its digits.
    long magnitude =
        value.signum() == 0 ? Long.MIN_VALUE : (long) value.precision() - value.scale();
    if (magnitude > DataType.MAX_DECIMAL_DIGITS) {
      return null;
    }
    BigDecimal bounded = magnitude < -DataType.MAX_DECIMAL_DIGITS ? BigDecimal.ZERO : value;
    if (to.kind() == Kind.DECIMAL) {
      BigDecimal rounded = bounded.setScale(to.scale(), RoundingMode.HALF_UP);
      return rounded.precision() > to.precision() ? null : rounded;
    }
    BigInteger whole = bounded.toBigInteger();
    return whole.bitLength() < Long.SIZE ? integer(whole.longValue(), to) : null;
  }

  private static @Nullable Object real(double value, DataType from, DataType to) {
    return switch (to.kind()) {
      case DOUBLE -> value;
      case REAL ->
          Float.isInfinite((float) value) && Double.isFinite(value) ? null : (double) (float) value;
      case DECIMAL -> Double.isFinite(value) ? decimal(ValueText.shortest(value, from), to) : null;
      default -> value >= -0x1p63 && value < 0x1p63 ? integer((long) value, to) : null;
    };
  }

  private static @Nullable Object nested(List<?> items, DataType from, DataType to) {
    List<@Nullable Object> converted = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      Object result = item == null ? null : tryConvert(item, from.item(i), to.item(i));
      if (item != null && result == null) {
        return null;
      }
      converted.add(result);
    }
    return converted;
  }

  private static boolean holdsWholePart(DataType from, DataType to) {
    if (to.kind().isInteger()) {
      return from.kind().isInteger()
          ? Types.largest(to) >= Types.largest(from)
          : Types.wholeDigits(from) < Types.wholeDigits(to);
    }
    int carry = to.scale() < from.scale() ? 1 : 0;
    return Types.wholeDigits(from) + carry <= Types.wholeDigits(to);
  }

  private static boolean eachChild(
      DataType from, DataType to, BiPredicate<DataType, DataType> test) {
    return Types.haveSameShape(from, to)
        && IntStream.range(0, from.children().size())
            .allMatch(i -> test.test(from.child(i), to.child(i)));
  }
}
