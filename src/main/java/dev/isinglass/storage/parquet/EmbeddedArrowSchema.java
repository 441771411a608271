package dev.isinglass.storage.parquet;

import dev.isinglass.storage.format.ArrowMetadata;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;

/// The Arrow schema that pyarrow, pandas and Polars put in a footer's metadata, for the types that
/// they store without an annotation. Only it tells whether 3600 is an hour or a few microseconds.
final class EmbeddedArrowSchema {
  static final String KEY = "ARROW:schema";

  private final Map<String, String> units = new HashMap<>();
  private final Map<Integer, String> unreadable = new HashMap<>();
  private final int leaves;
  private int nextLeaf;

  private EmbeddedArrowSchema(int leaves) {
    this.leaves = leaves;
  }

  /// Adds to the maps of [WriterNotes]; nothing if the schema is damaged, or has not as many
  /// primitive columns as the file.
  static void read(
      String encodedSchema,
      int leaves,
      Map<String, String> units,
      Map<Integer, String> unreadable,
      Map<String, Map<String, String>> metadata) {
    try {
      ByteBuffer bytes =
          ByteBuffer.wrap(Base64.getDecoder().decode(encodedSchema)).order(ByteOrder.LITTLE_ENDIAN);
      // The length, and since version 0.15 a marker before it.
      bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
      Message message = Message.getRootAsMessage(bytes);
      if (message.headerType() != MessageHeader.Schema) {
        return;
      }
      Schema schema = (Schema) message.header(new Schema());
      EmbeddedArrowSchema found = new EmbeddedArrowSchema(leaves);
      for (int column = 0; column < schema.fieldsLength(); column++) {
        found.visit(schema.fields(column), 0);
      }
      if (found.nextLeaf == leaves) {
        units.putAll(found.units);
        unreadable.putAll(found.unreadable);
        ArrowMetadata.read(schema, metadata);
      }
    } catch (RuntimeException _) {
      // Parquet's own annotations stand.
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
    if (field.typeType() == Type.Int && ((Int) field.type(new Int())).bitWidth() > Long.SIZE) {
      unreadable.put(nextLeaf, "holds integers of over 64 bits, which no SQL type here can hold");
    }
    if (field.childrenLength() <= 0) {
      nextLeaf++;
    }
    for (int child = 0; child < field.childrenLength(); child++) {
      visit(field.children(child), depth + 1);
    }
  }
}
