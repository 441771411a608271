package dev.isinglass.postgres.type;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Types;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// The types of PostgreSQL that results have or parameters may have, each with its array type. A
/// constant's name in lower case is the type's `typname`.
@SuppressWarnings("ImmutableEnumChecker") // A DataType copies its list.
public enum PgType {
  BOOL(16, 1000, 1, 'B', "boolean", DataType.BOOLEAN),
  BYTEA(17, 1001, -1, 'U', "bytea", DataType.VARBINARY),
  CHAR(18, 1002, 1, 'Z', "\"char\"", DataType.VARCHAR),
  NAME(19, 1003, 64, 'S', "name", DataType.VARCHAR),
  INT8(20, 1016, 8, 'N', "bigint", DataType.BIGINT),
  INT2(21, 1005, 2, 'N', "smallint", DataType.SMALLINT),
  INT4(23, 1007, 4, 'N', "integer", DataType.INTEGER),
  TEXT(25, 1009, -1, 'S', "text", DataType.VARCHAR),
  OID(26, 1028, 4, 'N', "oid", DataType.BIGINT),
  JSON(114, 199, -1, 'U', "json", DataType.VARCHAR),
  FLOAT4(700, 1021, 4, 'N', "real", DataType.REAL),
  FLOAT8(701, 1022, 8, 'N', "double precision", DataType.DOUBLE),
  BPCHAR(1042, 1014, -1, 'S', "character", DataType.VARCHAR),
  VARCHAR(1043, 1015, -1, 'S', "character varying", DataType.VARCHAR),
  DATE(1082, 1182, 4, 'D', "date", DataType.DATE),
  TIME(1083, 1183, 8, 'D', "time without time zone", DataType.TIME),
  TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone", DataType.TIMESTAMP),
  TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone", DataType.TIMESTAMP_TZ),
  INTERVAL(1186, 1187, 16, 'T', "interval", DataType.INTERVAL),
  NUMERIC(1700, 1231, -1, 'N', "numeric", Types.UNSIZED_DECIMAL),
  UUID(2950, 2951, 16, 'U', "uuid", DataType.VARCHAR);

  /// PostgreSQL counts time from 2000.
  static final int EPOCH_DAYS = 10_957;

  static final long MICROS_PER_DAY = 86_400_000_000L;
  static final long EPOCH_MICROS = EPOCH_DAYS * MICROS_PER_DAY;

  private static final int MODIFIER_HEADER = 4;

  private final int oid;
  private final int arrayOid;
  private final int length;
  private final char category;
  private final String sqlName;
  private final DataType engineType;

  PgType(int oid, int arrayOid, int length, char category, String sqlName, DataType engineType) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.category = category;
    this.sqlName = sqlName;
    this.engineType = engineType;
  }

  /// The type that values of an engine's type are sent as; for an [#isArray], its elements.
  public static PgType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case TINYINT, SMALLINT -> INT2;
      case INTEGER -> INT4;
      case BIGINT -> INT8;
      case REAL -> FLOAT4;
      case DOUBLE -> FLOAT8;
      case DECIMAL -> NUMERIC;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMP_TZ -> TIMESTAMPTZ;
      case INTERVAL, INTERVAL_MONTHS -> INTERVAL;
      case NULL, VARCHAR -> TEXT;
      case VARBINARY -> BYTEA;
      case LIST, MAP, STRUCT -> isArray(type) ? of(type.child(0)) : JSON;
    };
  }

  /// Only a list of scalars is: PostgreSQL's arrays of arrays cannot be ragged.
  public static boolean isArray(DataType type) {
    return type.kind() == Kind.LIST && !type.child(0).kind().isNested();
  }

  public static int oidOf(DataType type) {
    return isArray(type) ? of(type).arrayOid : of(type).oid;
  }

  /// The bytes of a value, or -1 if they vary.
  public static int lengthOf(DataType type) {
    return isArray(type) ? -1 : of(type).length;
  }

  /// The `typmod`, which holds a decimal's precision and scale; else -1.
  public static int modifierOf(DataType type) {
    DataType scalar = isArray(type) ? type.child(0) : type;
    return scalar.kind() == Kind.DECIMAL
        ? (scalar.precision() << 16 | scalar.scale()) + MODIFIER_HEADER
        : -1;
  }

  /// The type that has this number, or whose array type has.
  public static Optional<PgType> withOid(long oid) {
    return Stream.of(values()).filter(type -> type.oid == oid || type.arrayOid == oid).findFirst();
  }

  /// A type as SQL writes it, such as `numeric(10,2)[]`.
  public static Optional<String> format(long oid, long modifier) {
    long sizes = modifier - MODIFIER_HEADER;
    return withOid(oid)
        .map(
            type ->
                type.sqlName
                    + (type == NUMERIC && sizes >= 0
                        ? "(" + (sizes >> 16) + "," + (sizes & 0xffff) + ")"
                        : "")
                    + (type.arrayOid == oid ? "[]" : ""));
  }

  public int oid() {
    return oid;
  }

  public int arrayOid() {
    return arrayOid;
  }

  public int length() {
    return length;
  }

  public char category() {
    return category;
  }

  public String typeName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String sqlName() {
    return sqlName;
  }

  /// The engine's type for a parameter of this one.
  DataType engineType() {
    return engineType;
  }
}
