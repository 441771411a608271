package dev.isinglass.expr.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Types literals and bound parameters.
public final class Literals {
  public static final Expr.Literal NULL = new Expr.Literal(null, DataType.NULL);

  private Literals() {}

  /// A constant's or a parameter's value, which may be typed already.
  public static Expr of(@Nullable Object value) {
    return switch (value) {
      case null -> NULL;
      case Expr.Literal typed -> typed;
      case Boolean truth -> new Expr.Literal(truth, DataType.BOOLEAN);
      case String text when StandardCharsets.UTF_8.newEncoder().canEncode(text) -> Exprs.text(text);
      case byte[] bytes -> new Expr.Literal(bytes, DataType.VARBINARY);
      case Double _, Float _ -> new Expr.Literal(((Number) value).doubleValue(), DataType.DOUBLE);
      case Number number -> exact(new BigDecimal(number.toString()));
      case List<?> items -> Calls.of(Builtin.MAKE_LIST, items.stream().map(Literals::of).toList());
      default ->
          throw new IsinglassException(
              ErrorCode.VALIDATION,
              "A parameter must be null, a boolean, a number, valid Unicode text or a list of"
                  + " these");
    };
  }

  private static Expr exact(BigDecimal value) {
    long wholeDigits = (long) value.precision() - value.scale();
    int scale = Math.max(value.scale(), 0);
    if (Math.max(wholeDigits, 0) + scale > DataType.MAX_DECIMAL_DIGITS) {
      return approximate(value);
    }
    BigDecimal plain = value.setScale(scale);
    return scale == 0 && plain.unscaledValue().bitLength() < Long.SIZE
        ? Exprs.number(plain.longValueExact())
        : new Expr.Literal(plain, DataType.decimal(Math.max(plain.precision(), scale), scale));
  }

  private static Expr approximate(BigDecimal value) {
    double rounded = Double.parseDouble(value.toString());
    if (Double.isInfinite(rounded)) {
      throw new IsinglassException(ErrorCode.ARITHMETIC, "This number is too large for a DOUBLE");
    }
    return new Expr.Literal(rounded, DataType.DOUBLE);
  }
}
