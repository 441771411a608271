package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;

/** The flat SQL types, each with the one Java class that stands for its values. */
public enum SqlType {
  /** A {@code Boolean}; false is below true. */
  BOOLEAN(Boolean.class),
  /** A {@code Long} that fits 8 bits. */
  TINYINT(Long.class),
  /** A {@code Long} that fits 16 bits. */
  SMALLINT(Long.class),
  /** A {@code Long} that fits 32 bits. */
  INTEGER(Long.class),
  /** A {@code Long}. */
  BIGINT(Long.class),
  /** A 32-bit float, widened exactly to a {@code Double}. */
  REAL(Double.class),
  /** A {@code Double}. */
  DOUBLE(Double.class),
  /** A {@code BigDecimal} of up to 38 digits. */
  DECIMAL(BigDecimal.class),
  /** A {@code LocalDate}. */
  DATE(LocalDate.class),
  /** A {@code LocalTime}. */
  TIME(LocalTime.class),
  /** A {@code LocalDateTime}. */
  TIMESTAMP(LocalDateTime.class),
  /** An {@code Instant}. */
  TIMESTAMP_TZ(Instant.class),
  /** A {@code String}, ordered by its UTF-8 bytes. */
  VARCHAR(String.class),
  /** A {@code byte[]}, ordered by unsigned bytes. */
  VARBINARY(byte[].class);

  private final Class<?> javaClass;

  SqlType(Class<?> javaClass) {
    this.javaClass = javaClass;
  }

  /** The class of this type's boxed values. */
  public Class<?> javaClass() {
    return javaClass;
  }

  /** Whether this is TINYINT, SMALLINT, INTEGER or BIGINT. */
  public boolean isInteger() {
    return javaClass == Long.class;
  }

  /** Whether this is REAL or DOUBLE. */
  public boolean isFloat() {
    return javaClass == Double.class;
  }

  /** Whether this is an integer, a float or DECIMAL. */
  public boolean isNumeric() {
    return isInteger() || isFloat() || this == DECIMAL;
  }

  /**
   * Orders two boxed values of this type as SQL does. The two zeros are equal, and NaN is above
   * every other float, as in ORDER BY.
   */
  public int compare(Object left, Object right) {
    return switch (this) {
      case BOOLEAN -> Boolean.compare((Boolean) left, (Boolean) right);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.compare((Long) left, (Long) right);
      case REAL, DOUBLE -> Double.compare((Double) left + 0.0, (Double) right + 0.0);
      case DECIMAL -> ((BigDecimal) left).compareTo((BigDecimal) right);
      case DATE -> ((LocalDate) left).compareTo((LocalDate) right);
      case TIME -> ((LocalTime) left).compareTo((LocalTime) right);
      case TIMESTAMP -> ((LocalDateTime) left).compareTo((LocalDateTime) right);
      case TIMESTAMP_TZ -> ((Instant) left).compareTo((Instant) right);
      case VARCHAR -> compareCodePoints((String) left, (String) right);
      case VARBINARY -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
    };
  }

  /** The widest type with the same Java class. */
  SqlType widest() {
    return isInteger() ? BIGINT : isFloat() ? DOUBLE : this;
  }

  /** The largest value of an integer type; the smallest is its complement. */
  long largestInteger() {
    return switch (this) {
      case TINYINT -> Byte.MAX_VALUE;
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER -> Integer.MAX_VALUE;
      default -> Long.MAX_VALUE;
    };
  }

  /** Returns a value in this type's class, taking any Java number that widens to it. */
  Object box(Object value) {
    if (javaClass.isInstance(value)) {
      return value;
    }
    boolean whole =
        value instanceof Long
            || value instanceof Integer
            || value instanceof Short
            || value instanceof Byte;
    if (whole && isInteger()) {
      return ((Number) value).longValue();
    }
    if ((whole || value instanceof Float) && isFloat()) {
      return ((Number) value).doubleValue();
    }
    if (whole && this == DECIMAL) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    throw new IllegalArgumentException(
        this + " needs a " + javaClass.getSimpleName() + ", not a " + value.getClass().getName());
  }

  private static int compareCodePoints(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        // A surrogate stands for a code point above every char, U+E000 to U+FFFF included.
        boolean surrogate = Character.isSurrogate(a);
        return surrogate == Character.isSurrogate(b) ? a - b : surrogate ? 1 : -1;
      }
    }
    return left.length() - right.length();
  }
}
