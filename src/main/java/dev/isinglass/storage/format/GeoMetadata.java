package dev.isinglass.storage.format;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// GeoParquet's `geo` document, taken apart into its columns' metadata and put together again.
///
/// A column's `bbox` and `covering` are dropped: they describe the file's rows and its other
/// columns, which a result need not have.
public final class GeoMetadata {
  /// Of the document in a file, and of a column's part of it.
  public static final String KEY = "geo";

  /// Kept apart, so that files which hold different shapes still agree on the rest.
  private static final String TYPES = "geo.geometry_types";

  private static final String PRIMARY = "geo.primary";
  private static final ObjectMapper JSON = new ObjectMapper();

  private GeoMetadata() {}

  /// Adds to each geometry column's metadata, by its name. A damaged document adds nothing.
  public static void split(String document, Map<String, Map<String, String>> metadata) {
    JsonNode root = parse(document);
    root.path("columns")
        .forEachEntry(
            (name, stated) -> {
              if (stated instanceof ObjectNode column) {
                Map<String, String> own = metadata.computeIfAbsent(name, _ -> new HashMap<>());
                if (column.path("geometry_types").isArray()) {
                  own.put(TYPES, column.path("geometry_types").toString());
                }
                if (root.path("primary_column").asText().equals(name)) {
                  own.put(PRIMARY, "true");
                }
                own.put(
                    KEY, column.remove(List.of("geometry_types", "bbox", "covering")).toString());
              }
            });
  }

  /// The document of a result; empty if it has no geometry.
  public static Optional<String> join(List<String> names, List<Map<String, String>> metadata) {
    ObjectNode root = JSON.createObjectNode().put("version", "1.1.0");
    for (int column = 0; column < metadata.size(); column++) {
      Map<String, String> own = metadata.get(column);
      if (own.containsKey(KEY) && parse(own.getOrDefault(KEY, "")) instanceof ObjectNode part) {
        part.set("geometry_types", parse(own.getOrDefault(TYPES, "[]")));
        root.withObjectProperty("columns").set(names.get(column), part);
        if (!root.has("primary_column") || own.containsKey(PRIMARY)) {
          root.put("primary_column", names.get(column));
        }
      }
    }
    return root.has("columns") ? Optional.of(root.toString()) : Optional.empty();
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JacksonException _) {
      return JSON.missingNode();
    }
  }
}
