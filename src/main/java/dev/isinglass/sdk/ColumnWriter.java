package dev.isinglass.sdk;

import org.jspecify.annotations.Nullable;

/**
 * Where a body puts its results, valid only during the call that received it. Write every row once,
 * in ascending order, with the method for the declared return type. A value that does not fit that
 * type fails the query.
 */
public interface ColumnWriter {
  /** NULL. */
  void setNull(int row);

  /** A BOOLEAN. */
  void setBoolean(int row, boolean value);

  /** A TINYINT, SMALLINT, INTEGER or BIGINT. */
  void setLong(int row, long value);

  /** A DOUBLE, or a REAL, to which the value is rounded. */
  void setDouble(int row, double value);

  /**
   * A value of any type in its {@linkplain SqlType#javaClass() Java class}; null for NULL. A
   * DECIMAL is rounded half up to the declared scale.
   */
  void set(int row, @Nullable Object value);
}
