package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.sdk.ColumnView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A vector as a plugin reads it. One class serves all types, so that a body's calls stay
/// monomorphic and the JIT can lift the type tests out of its loop.
final class VectorView implements ColumnView {
  private final DataType type;
  private final Kind kind;
  private @Nullable Vector vector;

  VectorView(DataType type) {
    this.type = type;
    this.kind = type.kind();
  }

  void show(Vector shown) {
    vector = shown;
  }

  @Override
  public boolean mayHaveNulls() {
    return vector().mayHaveNulls();
  }

  @Override
  public boolean isNull(int row) {
    return vector().isNull(checked(row));
  }

  @Override
  public boolean getBoolean(int row) {
    require(kind == Kind.BOOLEAN, "getBoolean");
    return vector().values().getByte(checked(row)) != 0;
  }

  @Override
  public long getLong(int row) {
    if (kind == Kind.BIGINT) {
      return vector().values().getLong(checked(row));
    }
    require(kind.isInteger(), "getLong");
    return vector().values().getInt(checked(row));
  }

  @Override
  public double getDouble(int row) {
    if (kind == Kind.DOUBLE) {
      return vector().values().getDouble(checked(row));
    }
    require(kind == Kind.REAL, "getDouble");
    return vector().values().getFloat(checked(row));
  }

  @Override
  public @Nullable Object get(int row) {
    return Values.get(vector(), checked(row));
  }

  private Vector vector() {
    return Objects.requireNonNull(vector);
  }

  private int checked(int row) {
    return Objects.checkIndex(row, vector().size());
  }

  private void require(boolean fits, String method) {
    if (!fits) {
      throw new IllegalStateException(method + " cannot read a " + type);
    }
  }
}
