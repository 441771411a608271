package dev.isinglass.column;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.stream.Collectors;

/// A SQL type. Every type is nullable.
///
/// @param precision digits of a decimal; 6 or 9 for timestamps and intervals; else 0
/// @param children a list's element, a map's key and value, or a struct's fields
public record DataType(Kind kind, int precision, int scale, List<Field> children) {
  public static final int MAX_DECIMAL_DIGITS = 38;
  public static final int MAX_SHORT_DECIMAL_DIGITS = 18;
  private static final int MAX_DEPTH = 256;
  private static final int MAX_PARTS = 100_000;

  public static final DataType NULL = plain(Kind.NULL, 0);
  public static final DataType BOOLEAN = plain(Kind.BOOLEAN, 0);
  public static final DataType TINYINT = plain(Kind.TINYINT, 0);
  public static final DataType SMALLINT = plain(Kind.SMALLINT, 0);
  public static final DataType INTEGER = plain(Kind.INTEGER, 0);
  public static final DataType BIGINT = plain(Kind.BIGINT, 0);
  public static final DataType REAL = plain(Kind.REAL, 0);
  public static final DataType DOUBLE = plain(Kind.DOUBLE, 0);
  public static final DataType DATE = plain(Kind.DATE, 0);
  public static final DataType TIME = plain(Kind.TIME, 0);
  public static final DataType TIMESTAMP = plain(Kind.TIMESTAMP, 6);
  public static final DataType TIMESTAMP_NANOS = plain(Kind.TIMESTAMP, 9);
  public static final DataType TIMESTAMP_TZ = plain(Kind.TIMESTAMP_TZ, 6);
  public static final DataType TIMESTAMP_TZ_NANOS = plain(Kind.TIMESTAMP_TZ, 9);
  public static final DataType INTERVAL = plain(Kind.INTERVAL, 6);
  public static final DataType INTERVAL_NANOS = plain(Kind.INTERVAL, 9);
  public static final DataType INTERVAL_MONTHS = plain(Kind.INTERVAL_MONTHS, 0);
  public static final DataType VARCHAR = plain(Kind.VARCHAR, 0);
  public static final DataType VARBINARY = plain(Kind.VARBINARY, 0);

  public DataType {
    children = List.copyOf(children);
    parts(children, MAX_DEPTH);
    if (kind == Kind.DECIMAL
        && (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision)) {
      throw new IllegalArgumentException("DECIMAL(" + precision + ", " + scale + ")");
    }
    if ((kind.isTimestamp() || kind == Kind.INTERVAL) && precision != 6 && precision != 9) {
      throw new IllegalArgumentException(kind + "(" + precision + ")");
    }
  }

  /// Counts the types within a type, and refuses one that is too deep or too large. Each WITH query
  /// can add to a type, or double it, without any brackets to show for it.
  private static int parts(List<Field> children, int levelsLeft) {
    int parts = children.size();
    for (int index = 0; index < children.size(); index++) {
      if (levelsLeft == 0) {
        throw new IsinglassException(
            ErrorCode.LIMIT, "A type is nested more than " + MAX_DEPTH + " deep");
      }
      parts += parts(children.get(index).type().children, levelsLeft - 1);
      if (parts > MAX_PARTS) {
        throw new IsinglassException(
            ErrorCode.LIMIT, "A type has more than " + MAX_PARTS + " fields and elements");
      }
    }
    return parts;
  }

  private static DataType plain(Kind kind, int precision) {
    return new DataType(kind, precision, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(Kind.DECIMAL, precision, scale, List.of());
  }

  public static DataType list(DataType element) {
    return new DataType(Kind.LIST, 0, 0, List.of(new Field("element", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(Kind.STRUCT, 0, 0, fields);
  }

  public DataType child(int index) {
    return children.get(index).type();
  }

  /// The type of a nested value's item: an element, an entry as a struct, or a field.
  public DataType item(int index) {
    return kind == Kind.MAP ? struct(children) : child(kind == Kind.LIST ? 0 : index);
  }

  public Layout layout() {
    return switch (kind) {
      case NULL, BOOLEAN -> Layout.BYTE;
      case TINYINT, SMALLINT, INTEGER, DATE, INTERVAL_MONTHS -> Layout.INT32;
      case BIGINT, TIME, TIMESTAMP, TIMESTAMP_TZ, INTERVAL -> Layout.INT64;
      case DECIMAL -> precision <= MAX_SHORT_DECIMAL_DIGITS ? Layout.INT64 : Layout.INT128;
      case REAL -> Layout.FLOAT32;
      case DOUBLE -> Layout.FLOAT64;
      case VARCHAR, VARBINARY, LIST, MAP, STRUCT -> Layout.BYTES;
    };
  }

  /// Stored units per second of a time, timestamp or interval.
  public long unitsPerSecond() {
    return precision == 6 ? 1_000_000L : 1_000_000_000L;
  }

  /// The type as users write it.
  @Override
  public String toString() {
    String nanos = precision == 9 ? "(9)" : "";
    return switch (kind) {
      case NULL,
          BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          REAL,
          DOUBLE,
          DATE,
          TIME,
          VARCHAR,
          VARBINARY ->
          kind.name();
      case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
      case TIMESTAMP -> "TIMESTAMP" + nanos;
      case TIMESTAMP_TZ -> "TIMESTAMP" + nanos + " WITH TIME ZONE";
      case INTERVAL -> "INTERVAL";
      case INTERVAL_MONTHS -> "INTERVAL YEAR TO MONTH";
      case LIST -> child(0) + "[]";
      case MAP -> "MAP(" + child(0) + ", " + child(1) + ")";
      case STRUCT ->
          children.stream().map(Field::toString).collect(Collectors.joining(", ", "STRUCT(", ")"));
    };
  }
}
