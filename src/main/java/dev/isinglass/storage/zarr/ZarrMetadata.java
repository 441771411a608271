package dev.isinglass.storage.zarr;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Reads a store's groups and arrays, in either version.
///
/// Consolidated metadata serves where a node has no file of its own. It does not win over one,
/// because it is stale after a writer has appended without consolidating again.
final class ZarrMetadata {
  /// Python writes NaN and Infinity as they are.
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /// What a byte of JSON may take on the heap, as a tree.
  private static final int TREE_BYTES = 4;

  private final ClaimedFolder store;
  private final ArrayIo io;
  private final Map<String, JsonNode> documents = new TreeMap<>();

  private ZarrMetadata(ClaimedFolder store, ArrayIo io) {
    this.store = store;
    this.io = io;
  }

  /// @param name for the array of a store that is nothing else
  static Dataset open(ClaimedFolder store, String name, ArrayIo io) {
    return io.parsing(ArrayIo.MOST_METADATA, () -> new ZarrMetadata(store, io).read(name));
  }

  private Dataset read(String rootName) {
    store.documents().forEach(path -> documents.put(path, parse(path)));
    document(".zmetadata").path("metadata").forEachEntry(documents::putIfAbsent);
    document("zarr.json")
        .path("consolidated_metadata")
        .path("metadata")
        .forEachEntry((path, node) -> documents.putIfAbsent(path + "/zarr.json", node));
    if (documents.isEmpty()) {
      throw new MalformedFileException("it is not a Zarr store: it has no zarr.json or .zgroup");
    }
    Map<String, List<Variable>> groups = new TreeMap<>(Map.of("", new ArrayList<>()));
    Map<String, Map<String, Dimension>> dimensions = new HashMap<>();
    for (Map.Entry<String, JsonNode> document : documents.entrySet()) {
      String path = document.getKey();
      String node = path.substring(0, path.lastIndexOf('/') + 1);
      boolean old = path.equals(node + ".zarray");
      if (old
          ? documents.containsKey(node + "zarr.json")
          : !path.equals(node + "zarr.json")
              || !document.getValue().path("node_type").asText().equals("array")) {
        continue;
      }
      String group = node.substring(0, node.lastIndexOf('/', node.length() - 2) + 1);
      String name = node.isEmpty() ? rootName : node.substring(group.length(), node.length() - 1);
      ZarrArray array = new ZarrArray(store, node, document.getValue(), attributes(node), old);
      Variable variable = array.variable(name);
      check(variable, dimensions.computeIfAbsent(group, _ -> new HashMap<>()));
      groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(variable);
    }
    List<Dataset.Group> found = new ArrayList<>();
    groups.forEach(
        (node, variables) ->
            found.add(
                new Dataset.Group(
                    "/" + node.substring(0, Math.max(0, node.length() - 1)),
                    variables,
                    values(attributes(node)))));
    return new Dataset(found, false);
  }

  /// Zarr itself does not hold arrays to one length for a name, and a write cut short breaks it.
  private static void check(Variable variable, Map<String, Dimension> known) {
    for (Dimension dimension : variable.dimensions()) {
      Dimension other = known.putIfAbsent(dimension.name(), dimension);
      if (other != null && !other.equals(dimension)) {
        throw new MalformedFileException(
            "its dimension %s has the length %d in %s, but %d in another array"
                .formatted(dimension.name(), dimension.length(), variable.name(), other.length()));
      }
    }
  }

  private JsonNode parse(String path) {
    StoredFile file = store.member(path).orElseThrow();
    io.spend(TREE_BYTES * file.size());
    try {
      JsonNode node = JSON.readTree(io.bytes(file, 0, file.size()));
      if (node.isObject()) {
        return node;
      }
      throw new MalformedFileException("its " + path + " is not a JSON object");
    } catch (IOException failure) {
      throw new MalformedFileException("its " + path + " is not valid JSON", failure);
    }
  }

  private JsonNode document(String path) {
    return documents.getOrDefault(path, MissingNode.getInstance());
  }

  private JsonNode attributes(String node) {
    return documents.containsKey(node + "zarr.json")
        ? document(node + "zarr.json").path("attributes")
        : document(node + ".zattrs");
  }

  /// What is neither numbers nor text is kept as JSON.
  static Map<String, Attribute> values(JsonNode attributes) {
    Map<String, Attribute> values = new LinkedHashMap<>();
    attributes.forEachEntry(
        (name, node) -> {
          if (!node.isNull()) {
            Stream<JsonNode> items = node.isArray() ? node.valueStream() : Stream.of(node);
            values.put(name, new Attribute(items.map(ZarrMetadata::value).toList()));
          }
        });
    return values;
  }

  static Object value(JsonNode node) {
    if (node.isIntegralNumber()) {
      return node.canConvertToLong() ? (Object) node.longValue() : node.bigIntegerValue();
    }
    return node.isNumber()
        ? (Object) node.doubleValue()
        : node.isTextual() ? node.textValue() : node.toString();
  }
}
