package dev.isinglass.column.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Boxed values as JSON. A list is an array; a struct or map is an object, a map's keys as text.
public final class JsonValues {
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  private JsonValues() {}

  /// A scalar's plain text, or a nested value's JSON.
  public static String text(DataType type, Object value) throws IOException {
    if (!type.kind().isNested()) {
      return CellText.of(type, value);
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, type, value);
    }
    return text.toString();
  }

  public static void write(JsonGenerator json, DataType type, @Nullable Object value)
      throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Boolean truth -> json.writeBoolean(truth);
      case Long integer -> json.writeNumber(integer);
      case Double number when type.kind() == Kind.REAL -> json.writeNumber(number.floatValue());
      case Double number -> json.writeNumber(number);
      case BigDecimal decimal -> json.writeNumber(decimal.toPlainString());
      case List<?> items when type.kind() == Kind.LIST -> writeList(json, type, items);
      case List<?> items when type.kind() == Kind.MAP -> writeMap(json, type, items);
      case List<?> items -> writeStruct(json, type, items);
      default -> json.writeString(CellText.of(type, value));
    }
  }

  private static void writeList(JsonGenerator json, DataType type, List<?> elements)
      throws IOException {
    json.writeStartArray();
    for (Object element : elements) {
      write(json, type.child(0), element);
    }
    json.writeEndArray();
  }

  private static void writeMap(JsonGenerator json, DataType type, List<?> entries)
      throws IOException {
    json.writeStartObject();
    for (Object item : entries) {
      List<?> entry = (List<?>) item;
      Object key = entry.getFirst();
      json.writeFieldName(key == null ? "null" : text(type.child(0), key));
      write(json, type.child(1), entry.getLast());
    }
    json.writeEndObject();
  }

  private static void writeStruct(JsonGenerator json, DataType type, List<?> fields)
      throws IOException {
    json.writeStartObject();
    for (int field = 0; field < fields.size(); field++) {
      json.writeFieldName(type.children().get(field).name());
      write(json, type.child(field), fields.get(field));
    }
    json.writeEndObject();
  }
}
