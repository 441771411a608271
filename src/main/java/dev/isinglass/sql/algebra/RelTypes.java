package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/// Converts between [DataType] and Calcite's types.
public final class RelTypes {
  /// Shared by all queries; it holds no state of its own.
  public static final RelDataTypeFactory FACTORY =
      new SqlTypeFactoryImpl(new TypeSystem()) {
        @Override
        public Charset getDefaultCharset() {
          return StandardCharsets.UTF_8;
        }
      };

  private static final int NANOSECOND_DIGITS = 9;

  /// Flat types only, of which there are fewer than a thousand.
  private static final Map<DataType, RelDataType> FLAT = new ConcurrentHashMap<>();

  private RelTypes() {}

  /// Always nullable, as every [DataType] is.
  public static RelDataType toRel(DataType type) {
    return type.kind().isNested() ? create(type) : FLAT.computeIfAbsent(type, RelTypes::create);
  }

  public static DataType toData(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case NULL -> DataType.NULL;
      case BOOLEAN -> DataType.BOOLEAN;
      case TINYINT -> DataType.TINYINT;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER -> DataType.INTEGER;
      case BIGINT -> DataType.BIGINT;
      case REAL -> DataType.REAL;
      case FLOAT, DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP ->
          type.getPrecision() == NANOSECOND_DIGITS ? DataType.TIMESTAMP_NANOS : DataType.TIMESTAMP;
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          type.getPrecision() == NANOSECOND_DIGITS
              ? DataType.TIMESTAMP_TZ_NANOS
              : DataType.TIMESTAMP_TZ;
      case INTERVAL_DAY_SECOND ->
          type.getScale() == NANOSECOND_DIGITS ? DataType.INTERVAL_NANOS : DataType.INTERVAL;
      case INTERVAL_MONTH -> DataType.INTERVAL_MONTHS;
      case CHAR, VARCHAR -> DataType.VARCHAR;
      case BINARY, VARBINARY -> DataType.VARBINARY;
      case ARRAY -> DataType.list(toData(Objects.requireNonNull(type.getComponentType())));
      case MAP ->
          DataType.map(
              toData(Objects.requireNonNull(type.getKeyType())),
              toData(Objects.requireNonNull(type.getValueType())));
      case ROW -> DataType.struct(schema(type).fields());
      default -> throw new IllegalArgumentException("No Isinglass type for " + type);
    };
  }

  /// The type of a node's rows. Repeated names get a suffix, because Calcite needs them distinct.
  public static RelDataType rowType(Schema schema) {
    return FACTORY.createStructType(
        schema.types().stream().map(RelTypes::toRel).toList(), distinct(schema.names()));
  }

  /// The names, with a number after each that repeats an earlier one.
  public static List<String> distinct(List<String> names) {
    Set<String> taken = new LinkedHashSet<>();
    for (String name : names) {
      String unique = name;
      for (int suffix = taken.size(); !taken.add(unique); suffix++) {
        unique = name + "_" + suffix;
      }
    }
    return List.copyOf(taken);
  }

  public static Schema schema(RelDataType rowType) {
    return new Schema(
        rowType.getFieldList().stream()
            .map(field -> new Field(field.getName(), toData(field.getType())))
            .toList());
  }

  private static RelDataType create(DataType type) {
    RelDataType created =
        switch (type.kind()) {
          case NULL,
              BOOLEAN,
              TINYINT,
              SMALLINT,
              INTEGER,
              BIGINT,
              REAL,
              DOUBLE,
              DATE,
              VARCHAR,
              VARBINARY ->
              FACTORY.createSqlType(SqlTypeName.valueOf(type.kind().name()));
          case DECIMAL ->
              FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
          case TIME -> FACTORY.createSqlType(SqlTypeName.TIME, NANOSECOND_DIGITS);
          case TIMESTAMP -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP, type.precision());
          case TIMESTAMP_TZ ->
              FACTORY.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, type.precision());
          case INTERVAL ->
              FACTORY.createSqlIntervalType(
                  new SqlIntervalQualifier(
                      TimeUnit.DAY,
                      RelDataType.PRECISION_NOT_SPECIFIED,
                      TimeUnit.SECOND,
                      type.precision(),
                      SqlParserPos.ZERO));
          case INTERVAL_MONTHS ->
              FACTORY.createSqlIntervalType(
                  new SqlIntervalQualifier(TimeUnit.MONTH, null, SqlParserPos.ZERO));
          case LIST -> FACTORY.createArrayType(toRel(type.child(0)), -1);
          case MAP -> FACTORY.createMapType(toRel(type.child(0)), toRel(type.child(1)));
          case STRUCT ->
              FACTORY.createStructType(
                  type.children().stream().map(field -> toRel(field.type())).toList(),
                  type.children().stream().map(Field::name).toList());
        };
    return FACTORY.createTypeWithNullability(created, true);
  }

  /// Calcite's defaults stop at 19 decimal digits and at milliseconds.
  private static final class TypeSystem extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName name) {
      return switch (name) {
        case DECIMAL -> DataType.MAX_DECIMAL_DIGITS;
        case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> NANOSECOND_DIGITS;
        default -> super.getMaxPrecision(name);
      };
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? DataType.MAX_DECIMAL_DIGITS : super.getMaxScale(name);
    }

    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
      return true;
    }
  }
}
