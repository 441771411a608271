package dev.isinglass.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/// Reads a result of integers and plain words as lines of values with commas, NULL being empty.
enum ResultText {
  ARROW,
  CSV,
  JSON;

  private static final ObjectMapper MAPPER = new ObjectMapper();

  static JsonNode tree(byte[] json) throws IOException {
    return MAPPER.readTree(json);
  }

  List<String> rows(byte[] body) throws IOException {
    return switch (this) {
      case ARROW -> arrowRows(body);
      case CSV -> new String(body, UTF_8).lines().skip(1).toList();
      case JSON -> tree(body).get("rows").valueStream().map(ResultText::jsonRow).toList();
    };
  }

  private static String jsonRow(JsonNode row) {
    return row.valueStream().map(cell -> cell.isNull() ? "" : cell.asText()).collect(joining(","));
  }

  private static List<String> arrowRows(byte[] body) throws IOException {
    List<String> rows = new ArrayList<>();
    try (BufferAllocator memory = new RootAllocator();
        ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(body), memory)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        for (int row = 0; row < batch.getRowCount(); row++) {
          StringJoiner line = new StringJoiner(",");
          for (FieldVector column : batch.getFieldVectors()) {
            line.add(Objects.toString(column.getObject(row), ""));
          }
          rows.add(line.toString());
        }
      }
    }
    return rows;
  }
}
