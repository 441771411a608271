package dev.isinglass.storage.parquet.write;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/// The Parquet type of each flat SQL type: its layout in a vector, annotated.
final class StoredTypes {
  static final int WIDE_DECIMAL_BYTES = 16;

  private StoredTypes() {}

  static void describe(DataType type, SchemaElement element) {
    element.setType(
        switch (type.layout()) {
          case BYTE -> type.kind() == Kind.NULL ? Type.INT32 : Type.BOOLEAN;
          case INT32 -> Type.INT32;
          case INT64 -> Type.INT64;
          case INT128 -> Type.FIXED_LEN_BYTE_ARRAY;
          case FLOAT32 -> Type.FLOAT;
          case FLOAT64 -> Type.DOUBLE;
          case BYTES -> Type.BYTE_ARRAY;
        });
    if (type.layout() == Layout.INT128) {
      element.setType_length(WIDE_DECIMAL_BYTES);
    }
    TimeUnit unit =
        type.precision() == 6
            ? TimeUnit.MICROS(new MicroSeconds())
            : TimeUnit.NANOS(new NanoSeconds());
    switch (type.kind()) {
      case NULL -> element.setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case TINYINT -> annotate(element, ConvertedType.INT_8, integer(8));
      case SMALLINT -> annotate(element, ConvertedType.INT_16, integer(16));
      case DECIMAL ->
          annotate(
              element.setPrecision(type.precision()).setScale(type.scale()),
              ConvertedType.DECIMAL,
              LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
      case DATE -> annotate(element, ConvertedType.DATE, LogicalType.DATE(new DateType()));
      case TIME -> element.setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
      case TIMESTAMP, TIMESTAMP_TZ ->
          // The format asks for the old annotation even without a time zone. Nanoseconds have none.
          element
              .setConverted_type(unit.isSetMICROS() ? ConvertedType.TIMESTAMP_MICROS : null)
              .setLogicalType(
                  LogicalType.TIMESTAMP(new TimestampType(type.kind() == Kind.TIMESTAMP_TZ, unit)));
      case VARCHAR -> annotate(element, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
      default -> {}
    }
  }

  private static LogicalType integer(int bits) {
    return LogicalType.INTEGER(new IntType((byte) bits, true));
  }

  private static void annotate(SchemaElement element, ConvertedType old, LogicalType logical) {
    element.setConverted_type(old).setLogicalType(logical);
  }
}
