package dev.isinglass.http.format;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.format.GeoMetadata;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The Arrow field that each SQL type is sent as.
final class ArrowTypes {
  private static final ArrowType.Int INT32 = new ArrowType.Int(32, true);

  private ArrowTypes() {}

  static Field field(String name, DataType type) {
    return field(name, type, true);
  }

  /// @param metadata of each field, or of none
  static ByteBuffer schemaMessage(List<Field> fields, List<Map<String, String>> metadata) {
    List<Field> described = new ArrayList<>(fields);
    for (int column = 0; column < metadata.size(); column++) {
      Map<String, String> entries = new TreeMap<>(metadata.get(column));
      entries.keySet().retainAll(ColumnNotes.DESCRIBING);
      Field field = fields.get(column);
      FieldType type = new FieldType(true, field.getType(), field.getDictionary(), entries);
      described.set(column, new Field(field.getName(), type, field.getChildren()));
    }
    Map<String, String> whole =
        GeoMetadata.join(fields.stream().map(Field::getName).toList(), metadata)
            .map(document -> Map.of(GeoMetadata.KEY, document))
            .orElse(Map.of());
    return MessageSerializer.serializeMetadata(new Schema(described, whole), IpcOption.DEFAULT);
  }

  static Field dictionaryField(String name, long dictionaryId) {
    DictionaryEncoding encoding = new DictionaryEncoding(dictionaryId, false, INT32);
    return new Field(name, new FieldType(true, ArrowType.Utf8.INSTANCE, encoding), List.of());
  }

  private static Field field(String name, DataType type, boolean nullable) {
    return new Field(name, new FieldType(nullable, type(type), null), children(type));
  }

  private static List<Field> children(DataType type) {
    if (type.kind() != Kind.MAP) {
      return type.children().stream().map(child -> field(child.name(), child.type())).toList();
    }
    List<Field> entry = List.of(field("key", type.child(0), false), field("value", type.child(1)));
    return List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), entry));
  }

  private static ArrowType type(DataType type) {
    TimeUnit unit = type.precision() == 9 ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(8, true);
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER -> INT32;
      case BIGINT -> new ArrowType.Int(64, true);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.NANOSECOND, 64);
      case TIMESTAMP -> new ArrowType.Timestamp(unit, null);
      case TIMESTAMP_TZ -> new ArrowType.Timestamp(unit, "UTC");
      case INTERVAL -> new ArrowType.Duration(unit);
      // The one calendar interval that pyarrow can turn into values.
      case INTERVAL_MONTHS -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case VARCHAR -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case LIST -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }
}
