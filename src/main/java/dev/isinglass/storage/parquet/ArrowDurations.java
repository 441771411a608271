package dev.isinglass.storage.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;

/// Finds the durations that pyarrow, pandas and Polars store as plain integers. Only the Arrow
/// schema in the footer's metadata tells whether 3600 is an hour or a few microseconds.
final class ArrowDurations {
  static final String KEY = "ARROW:schema";

  private final Map<String, String> units = new HashMap<>();
  private final long leaves;
  private int nextLeaf;

  private ArrowDurations(long leaves) {
    this.leaves = leaves;
  }

  /// As [IntervalColumns] would state them. Empty if the schema is damaged, or has not as many
  /// primitive columns as the file.
  static Map<String, String> units(String encodedSchema, long leaves) {
    try {
      ByteBuffer bytes =
          ByteBuffer.wrap(Base64.getDecoder().decode(encodedSchema)).order(ByteOrder.LITTLE_ENDIAN);
      // The length, and since version 0.15 a marker before it.
      bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
      Message message = Message.getRootAsMessage(bytes);
      if (message.headerType() != MessageHeader.Schema) {
        return Map.of();
      }
      Schema schema = (Schema) message.header(new Schema());
      ArrowDurations found = new ArrowDurations(leaves);
      for (int column = 0; column < schema.fieldsLength(); column++) {
        found.visit(schema.fields(column), 0);
      }
      return found.nextLeaf == leaves ? found.units : Map.of();
    } catch (RuntimeException _) {
      return Map.of();
    }
  }

  private void visit(Field field, int depth) {
    if (depth > SchemaReader.DEEPEST || nextLeaf == leaves) {
      throw new IllegalArgumentException("The schema of another file");
    }
    if (field.typeType() == Type.Duration) {
      String unit = TimeUnit.name(((Duration) field.type(new Duration())).unit());
      units.put(IntervalColumns.key(nextLeaf), unit.toLowerCase(Locale.ROOT) + "s");
    }
    if (field.childrenLength() <= 0) {
      nextLeaf++;
    }
    for (int child = 0; child < field.childrenLength(); child++) {
      visit(field.children(child), depth + 1);
    }
  }
}
