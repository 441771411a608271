package dev.isinglass.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of one boxed value, for calling a function without the engine. */
final class Cell implements ColumnView, ColumnWriter {
  private final SqlType type;
  private final int precision;
  private final int scale;
  private @Nullable Object value;
  private boolean written;

  private Cell(SqlType type, int precision, int scale) {
    this.type = type;
    this.precision = precision;
    this.scale = scale;
  }

  static Cell argument(SqlType type, @Nullable Object value) {
    Cell cell = new Cell(type, 0, 0);
    cell.value = value == null ? null : type.box(value);
    return cell;
  }

  static Cell result(ScalarFunction function) {
    return new Cell(function.returnType(), function.returnPrecision(), function.returnScale());
  }

  @Nullable Object written() {
    if (!written) {
      throw new IllegalStateException("The body wrote no result");
    }
    return value;
  }

  @Override
  public boolean mayHaveNulls() {
    return value == null;
  }

  @Override
  public boolean isNull(int row) {
    return value == null;
  }

  @Override
  public boolean getBoolean(int row) {
    return (Boolean) Objects.requireNonNull(value);
  }

  @Override
  public long getLong(int row) {
    return (Long) Objects.requireNonNull(value);
  }

  @Override
  public double getDouble(int row) {
    return (Double) Objects.requireNonNull(value);
  }

  @Override
  public @Nullable Object get(int row) {
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  @Override
  public void setNull(int row) {
    set(row, null);
  }

  @Override
  public void setBoolean(int row, boolean result) {
    set(row, result);
  }

  @Override
  public void setLong(int row, long result) {
    set(row, result);
  }

  @Override
  public void setDouble(int row, double result) {
    set(row, result);
  }

  @Override
  public void set(int row, @Nullable Object result) {
    value = result == null ? null : fit(type.box(result));
    written = true;
  }

  /** The result as the engine stores it. */
  private Object fit(Object result) {
    if (type == SqlType.REAL) {
      return (double) ((Double) result).floatValue();
    }
    if (result instanceof Long whole && !Interval.all(type).contains(whole)) {
      throw new ArithmeticException(whole + " does not fit " + type);
    }
    if (result instanceof BigDecimal decimal) {
      BigDecimal rounded = decimal.setScale(scale, RoundingMode.HALF_UP);
      if (rounded.precision() > precision) {
        throw new ArithmeticException(
            decimal + " does not fit DECIMAL(" + precision + ", " + scale + ")");
      }
      return rounded;
    }
    // Half of a surrogate pair, as substring(0, 1) can leave, becomes a question mark.
    return result instanceof String text ? new String(text.getBytes(UTF_8), UTF_8) : result;
  }
}
