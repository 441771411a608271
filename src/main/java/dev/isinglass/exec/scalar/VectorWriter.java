package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Types;
import dev.isinglass.sdk.ColumnWriter;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// A vector as a plugin fills it. Rows must come in order, so none is left with stale memory.
final class VectorWriter implements ColumnWriter {
  private final Vector out;
  private final Buffer values;
  private final Kind kind;
  private final Class<?> boxedClass;
  private int size;
  private int next;

  VectorWriter(Vector out) {
    this.out = out;
    this.values = out.values();
    this.kind = out.type().kind();
    this.boxedClass = SqlType.valueOf(kind.name()).javaClass();
  }

  /// Primitive results are written in place, and the others are appended.
  Vector start(int rows) {
    size = rows;
    next = 0;
    out.reset(isPrimitive() ? rows : 0);
    return out;
  }

  boolean isComplete() {
    return next == size;
  }

  @Override
  public void setNull(int row) {
    set(row, null);
  }

  @Override
  public void setBoolean(int row, boolean value) {
    require(kind == Kind.BOOLEAN, "a boolean");
    values.setByte(advance(row), value ? 1 : 0);
  }

  @Override
  public void setLong(int row, long value) {
    if (kind == Kind.BIGINT) {
      values.setLong(advance(row), value);
    } else if (kind.isInteger() && (value ^ value >> 63) <= Types.largest(out.type())) {
      values.setInt(advance(row), (int) value);
    } else if (kind.isFloat()) {
      setDouble(row, (double) value);
    } else {
      require(kind == Kind.DECIMAL, Long.toString(value));
      set(row, BigDecimal.valueOf(value));
    }
  }

  @Override
  public void setDouble(int row, double value) {
    if (kind == Kind.DOUBLE) {
      values.setDouble(advance(row), value);
    } else {
      require(kind == Kind.REAL, "a double");
      values.setFloat(advance(row), (float) value);
    }
  }

  @Override
  public void set(int row, @Nullable Object value) {
    switch (value) {
      case null -> {
        if (isPrimitive()) {
          out.setNull(advance(row));
        } else {
          advance(row);
          out.appendNull();
        }
      }
      case Boolean truth -> setBoolean(row, truth);
      case Long _, Integer _, Short _, Byte _ -> setLong(row, ((Number) value).longValue());
      case Double _, Float _ -> setDouble(row, ((Number) value).doubleValue());
      default -> {
        require(boxedClass.isInstance(value), "a " + value.getClass().getName());
        Object fitted = Casts.fit(value, out.type());
        if (fitted == null) {
          throw new ArithmeticException(value + " does not fit " + out.type());
        }
        advance(row);
        Values.append(out, fitted);
      }
    }
  }

  private boolean isPrimitive() {
    return kind == Kind.BOOLEAN || kind.isInteger() || kind.isFloat();
  }

  private int advance(int row) {
    if (row != next) {
      throw new IllegalStateException("Row " + row + " was written where row " + next + " is due");
    }
    next = row + 1;
    return row;
  }

  private void require(boolean fits, String what) {
    if (!fits) {
      throw new IllegalArgumentException(what + " does not fit " + out.type());
    }
  }
}
