package dev.isinglass.http.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.column.json.JsonValues;
import dev.isinglass.storage.ColumnNotes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// `{"columns": […], "rows": [[…]], "report": {…}}`.
final class JsonEncoder implements Encoder {
  private final Outlet outlet;
  private final JsonGenerator json;
  private Vector[] vectors = {};
  private List<Map<String, String>> metadata = List.of();
  private byte[] text = new byte[256];

  JsonEncoder(Outlet outlet) {
    this.outlet = outlet;
    try {
      this.json = JsonValues.FACTORY.createGenerator(outlet);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String contentType() {
    return Format.JSON.mediaType();
  }

  @Override
  public void describe(List<Map<String, String>> columns) {
    metadata = columns;
  }

  @Override
  public void start(Schema schema) throws IOException {
    vectors = new Vector[schema.size()];
    json.writeStartObject();
    json.writeArrayFieldStart("columns");
    for (int column = 0; column < schema.size(); column++) {
      Field field = schema.fields().get(column);
      json.writeStartObject();
      json.writeStringField("name", field.name());
      json.writeStringField("type", field.type().toString());
      for (String key : ColumnNotes.DESCRIBING) {
        String stated = metadata.isEmpty() ? null : metadata.get(column).get(key);
        if (stated != null) {
          json.writeStringField(key, stated);
        }
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("rows");
    json.flush();
  }

  @Override
  public void write(Batch batch) throws IOException {
    Arrays.setAll(vectors, batch::column);
    for (int row = 0; row < batch.size(); row++) {
      json.writeStartArray();
      for (Vector vector : vectors) {
        writeCell(vector, row);
      }
      json.writeEndArray();
    }
    json.flush();
  }

  @Override
  public void finish(Supplier<byte[]> report) throws IOException {
    String reportJson = new String(report.get(), StandardCharsets.UTF_8);
    json.writeEndArray();
    json.writeFieldName("report");
    json.writeRawValue(reportJson);
    json.writeEndObject();
    json.close();
  }

  /// The brackets stay open, so no parser accepts the document; the error follows for people.
  @Override
  public void fail(byte[] problem) {
    outlet.write('\n');
    outlet.write(problem);
  }

  private void writeCell(Vector vector, int row) throws IOException {
    if (vector.isNull(row)) {
      json.writeNull();
      return;
    }
    Buffer values = vector.values();
    switch (vector.type().kind()) {
      case TINYINT, SMALLINT, INTEGER -> json.writeNumber(values.getInt(row));
      case BIGINT -> json.writeNumber(values.getLong(row));
      case REAL -> json.writeNumber(values.getFloat(row));
      case DOUBLE -> json.writeNumber(values.getDouble(row));
      case VARCHAR -> writeText(vector, row);
      default -> JsonValues.write(json, vector.type(), Values.borrow(vector, row));
    }
  }

  private void writeText(Vector vector, int row) throws IOException {
    int start = vector.start(row);
    int length = vector.end(row) - start;
    if (text.length < length) {
      Values.checkBoxable(length);
      text = new byte[Math.max(length, text.length * 2)];
    }
    MemorySegment.copy(vector.text().segment(), JAVA_BYTE, start, text, 0, length);
    int seen = 0;
    for (int index = 0; index < length; index++) {
      seen |= text[index];
    }
    if (seen >= 0) {
      json.writeUTF8String(text, 0, length);
    } else {
      // A file may hold bytes that are not UTF-8; decoding replaces them, so the JSON stays valid.
      json.writeString(new String(text, 0, length, StandardCharsets.UTF_8));
    }
  }
}
