package dev.isinglass.storage.zarr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.ChunkIndex;
import dev.isinglass.storage.array.model.ChunkedStorage;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.MalformedFileException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The metadata of one array.
///
/// @param node its path in the store, with a slash at the end unless it is empty
/// @param old whether it is of version 2
record ZarrArray(
    ClaimedFolder store, String node, JsonNode metadata, JsonNode attributes, boolean old) {
  private static final String DIMENSIONS = "_ARRAY_DIMENSIONS";
  private static final String FILL = "_FillValue";

  Variable variable(String name) {
    long[] shape = lengths(metadata.path("shape"));
    List<Dimension> dimensions = dimensions(shape);
    Map<String, Attribute> values = ZarrMetadata.values(attributes);
    values.remove(DIMENSIONS);
    try {
      ZarrCodecs codecs =
          old
              ? new ZarrCodecs(shape.length).ofNumcodecs(metadata)
              : new ZarrCodecs(shape.length).ofList(metadata.path("codecs"));
      ZarrType type =
          old
              ? ZarrType.ofNumPy(metadata.path("dtype").asText("of a structure"))
              : ZarrType.ofName(metadata.path("data_type"), codecs.bigEndian);
      if (metadata.path("dtype").isArray()
          || codecs.holdsStrings != type.element().equals(Element.STRING)) {
        throw new UnsupportedFeature("holds objects other than strings");
      }
      byte[] fill = type.fill(metadata.path("fill_value"));
      markMissing(type, fill, values);
      return new Variable(
          name, dimensions, type.element(), values, storage(shape, type, codecs, fill));
    } catch (UnsupportedFeature feature) {
      return Variable.unreadable(name, dimensions, values, feature.reason());
    }
  }

  /// Arrays without names for their dimensions share those that have the same place and length.
  private List<Dimension> dimensions(long[] shape) {
    JsonNode names = old ? attributes.path(DIMENSIONS) : metadata.path("dimension_names");
    List<Dimension> dimensions = new ArrayList<>();
    for (int axis = 0; axis < shape.length; axis++) {
      JsonNode name = names.path(axis);
      dimensions.add(
          new Dimension(
              name.isTextual() ? name.textValue() : "dim_" + axis + "_" + shape[axis],
              shape[axis]));
    }
    return dimensions;
  }

  /// In version 2, `fill_value` marks what is missing. In version 3 it only fills absent chunks,
  /// and xarray writes a `_FillValue` in Base64 unless it is an integer.
  private void markMissing(ZarrType type, byte[] fill, Map<String, Attribute> values) {
    Element element = type.element();
    JsonNode stated = attributes.path(FILL);
    if (type.units() != null) {
      values.putIfAbsent("units", Attribute.of(type.units()));
      values.put(FILL, Attribute.of(Long.MIN_VALUE));
    } else if (old
        && metadata.hasNonNull("fill_value")
        && element.family() != Element.Family.BOOLEAN) {
      values.putIfAbsent(FILL, type.attribute(fill));
    } else if (!old
        && stated.isTextual()
        && stated.textValue().endsWith("=")
        && element.family() == Element.Family.FLOAT) {
      ByteBuffer bits = ByteBuffer.wrap(Base64.getDecoder().decode(stated.textValue()));
      values.put(FILL, Attribute.of(bits.order(ByteOrder.LITTLE_ENDIAN).getDouble()));
    } else if (!old
        && stated.isTextual()
        && Set.of(Element.Family.CHAR, Element.Family.TEXT).contains(element.family())) {
      values.put(FILL, type.attribute(type.fill(stated)));
    }
  }

  private ArrayStorage storage(long[] shape, ZarrType type, ZarrCodecs codecs, byte[] fill) {
    JsonNode grid = metadata.path("chunk_grid");
    if (!old
        && (!grid.path("name").asText().equals("regular")
            || !metadata.path("storage_transformers").isEmpty())) {
      throw new UnsupportedFeature("has irregular chunks or a storage transformer");
    }
    long[] chunk =
        lengths(old ? metadata.path("chunks") : grid.path("configuration").path("chunk_shape"));
    ChunkFiles files = files();
    ChunkIndex index = files;
    if (codecs.sharding != null) {
      long[] inner = lengths(codecs.sharding.path("chunk_shape"));
      index = new Shards(files, chunk, inner, codecs.sharding);
      chunk = inner;
    }
    return new ChunkedStorage(
        shape,
        chunk,
        new ChunkedStorage.Encoding(type.element(), codecs.axes, List.copyOf(codecs.steps)),
        index,
        fill);
  }

  private ChunkFiles files() {
    JsonNode encoding = metadata.path("chunk_key_encoding");
    String scheme = old ? "v2" : encoding.path("name").asText(encoding.asText());
    String separator =
        (old
                ? metadata.path("dimension_separator")
                : encoding.path("configuration").path("separator"))
            .asText(scheme.equals("v2") ? "." : "/");
    if (!Set.of("v2", "default").contains(scheme) || !Set.of(".", "/").contains(separator)) {
      throw new UnsupportedFeature("names its chunks in an unknown way");
    }
    return new ChunkFiles(store, node, scheme.equals("default"), separator);
  }

  private long[] lengths(JsonNode list) {
    if (!list.isArray()
        || !list.valueStream().allMatch(n -> n.isIntegralNumber() && n.canConvertToLong())) {
      throw new MalformedFileException("the array " + node + " has no valid shape or chunks");
    }
    return list.valueStream().mapToLong(JsonNode::longValue).toArray();
  }
}
