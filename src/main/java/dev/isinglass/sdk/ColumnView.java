package dev.isinglass.sdk;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One argument's values in a batch, read in place from the engine's memory. A view has the declared
 * type of its argument, and is valid only during the call that received it. In a NULL row only
 * {@link #isNull} and {@link #get} may be used.
 */
public interface ColumnView {
  /** False promises that no row is NULL. */
  boolean mayHaveNulls();

  /** Whether the row is NULL. */
  boolean isNull(int row);

  /** A BOOLEAN. */
  boolean getBoolean(int row);

  /** A TINYINT, SMALLINT, INTEGER or BIGINT. */
  long getLong(int row);

  /** A DOUBLE or a REAL. */
  double getDouble(int row);

  /** A value of any type in its {@linkplain SqlType#javaClass() Java class}; null for NULL. */
  @Nullable Object get(int row);

  /** A VARCHAR. */
  default String getString(int row) {
    return (String) Objects.requireNonNull(get(row));
  }

  /** A copy of a VARBINARY, or of the UTF-8 of a VARCHAR. */
  default byte[] getBytes(int row) {
    return get(row) instanceof byte[] bytes
        ? bytes
        : getString(row).getBytes(StandardCharsets.UTF_8);
  }
}
