package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The types of mixed operands and of decimal results.
public final class Types {
  /// The type of a float or text that is cast to a `NUMERIC` without a precision.
  public static final DataType UNSIZED_DECIMAL = DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 10);

  private static final int MAX = DataType.MAX_DECIMAL_DIGITS;

  /// A quotient has at least the decimals that a DOUBLE near 1 has.
  private static final int QUOTIENT_SCALE = 16;

  /// A product that may pass 38 digits gives up decimals, but only those beyond this many.
  private static final int KEPT_PRODUCT_SCALE = 18;

  private Types() {}

  /// The type to which both convert implicitly, as in UNION, CASE and comparisons.
  public static Optional<DataType> common(DataType left, DataType right) {
    Kind a = left.kind();
    Kind b = right.kind();
    if (left.equals(right) || b == Kind.NULL) {
      return Optional.of(left);
    }
    if (a == Kind.NULL) {
      return Optional.of(right);
    }
    if (a.isNumeric() && b.isNumeric()) {
      return Optional.of(commonNumber(left, right));
    }
    int precision = Math.max(left.precision(), right.precision());
    if (isPointInTime(a) && isPointInTime(b)) {
      boolean zoned = a == Kind.TIMESTAMP_TZ || b == Kind.TIMESTAMP_TZ;
      return Optional.of(timed(zoned ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP, precision));
    }
    if (a == Kind.INTERVAL && b == Kind.INTERVAL) {
      return Optional.of(timed(a, precision));
    }
    return haveSameShape(left, right) ? commonNested(left, right) : Optional.empty();
  }

  /// As [#common(DataType, DataType)]; NULL for no types.
  public static Optional<DataType> common(List<DataType> types) {
    Optional<DataType> common = Optional.of(DataType.NULL);
    for (DataType type : types) {
      common = common.flatMap(soFar -> common(soFar, type));
    }
    return common;
  }

  /// A decimal type itself, or the narrowest that holds an integer type.
  public static DataType asDecimal(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> type;
      case NULL, TINYINT -> DataType.decimal(3, 0);
      case SMALLINT -> DataType.decimal(5, 0);
      case INTEGER -> DataType.decimal(10, 0);
      case BIGINT -> DataType.decimal(19, 0);
      default -> throw new IllegalArgumentException(type + " is not an exact number");
    };
  }

  /// The largest value of an integer type; the smallest is its complement.
  public static long largest(DataType integer) {
    return switch (integer.kind()) {
      case TINYINT -> Byte.MAX_VALUE;
      case SMALLINT -> Short.MAX_VALUE;
      default -> integer.layout() == Layout.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    };
  }

  /// The digits before the point.
  public static int wholeDigits(DataType exact) {
    DataType decimal = asDecimal(exact);
    return decimal.precision() - decimal.scale();
  }

  /// Whether this is a date or a timestamp.
  public static boolean isPointInTime(Kind kind) {
    return kind == Kind.DATE || kind.isTimestamp();
  }

  /// A timestamp or interval type with at least microseconds.
  public static DataType timed(Kind kind, int precision) {
    return new DataType(kind, precision > 6 ? 9 : 6, 0, List.of());
  }

  /// The result of `ADD` to `MODULO` on two decimals.
  static DataType decimalResult(Builtin operator, DataType left, DataType right) {
    int scale = Math.max(left.scale(), right.scale());
    return switch (operator) {
      case ADD, SUBTRACT -> capped(Math.max(wholeDigits(left), wholeDigits(right)) + 1, scale);
      case MULTIPLY -> {
        int whole = wholeDigits(left) + wholeDigits(right);
        int room = Math.max(MAX - whole, Math.max(scale, KEPT_PRODUCT_SCALE));
        yield capped(whole, Math.min(left.scale() + right.scale(), room));
      }
      case DIVIDE -> capped(wholeDigits(left) + right.scale(), Math.max(scale, QUOTIENT_SCALE));
      case MODULO -> capped(Math.min(wholeDigits(left), wholeDigits(right)), scale);
      default -> throw new IllegalArgumentException(operator + " is no arithmetic operator");
    };
  }

  static DataType capped(int wholeDigits, int scale) {
    return DataType.decimal(Math.clamp((long) wholeDigits + scale, 1, MAX), scale);
  }

  static boolean haveSameShape(DataType left, DataType right) {
    return left.kind().isNested()
        && left.kind() == right.kind()
        && left.children().size() == right.children().size();
  }

  private static DataType commonNumber(DataType left, DataType right) {
    if (left.kind().isFloat() || right.kind().isFloat()) {
      return DataType.DOUBLE;
    }
    if (left.kind().isInteger() && right.kind().isInteger()) {
      return largest(left) > largest(right) ? left : right;
    }
    // Past 38 digits the decimals stay: a value that does not fit is an error, never rounded.
    return capped(
        Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
  }

  private static Optional<DataType> commonNested(DataType left, DataType right) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < left.children().size(); i++) {
      Optional<DataType> child = common(left.child(i), right.child(i));
      if (child.isEmpty()) {
        return child;
      }
      fields.add(new Field(left.children().get(i).name(), child.get()));
    }
    return Optional.of(new DataType(left.kind(), 0, 0, fields));
  }
}
