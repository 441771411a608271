package dev.isinglass.storage.zarr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.storage.array.codec.Blosc;
import dev.isinglass.storage.array.codec.ByteShuffle;
import dev.isinglass.storage.array.codec.ChunkChecksum;
import dev.isinglass.storage.array.codec.ChunkCodec;
import dev.isinglass.storage.array.codec.Decompression;
import dev.isinglass.storage.array.codec.Differences;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array's list of codecs, sorted into what orders its cells and what encodes its bytes.
final class ZarrCodecs {
  private static final String NUMCODECS = "numcodecs.";

  /// From the one that varies slowest within a chunk to the fastest.
  List<Integer> axes;

  final List<ChunkCodec> steps = new ArrayList<>();
  boolean bigEndian;
  boolean holdsStrings;

  /// The settings of `sharding_indexed`, whose inner codecs these then are.
  @Nullable JsonNode sharding;

  ZarrCodecs(int rank) {
    axes = IntStream.range(0, rank).boxed().toList();
  }

  /// Version 2: filters and a compressor, each with an `id`.
  ZarrCodecs ofNumcodecs(JsonNode array) {
    if (array.path("order").asText().equals("F")) {
      axes = axes.reversed();
    }
    Stream.concat(array.path("filters").valueStream(), Stream.of(array.path("compressor")))
        .filter(JsonNode::isObject)
        .forEach(codec -> add(codec.path("id").asText(), codec));
    return this;
  }

  /// Version 3: each has a `name` and a `configuration`.
  ZarrCodecs ofList(JsonNode codecs) {
    for (JsonNode codec : codecs) {
      String name = codec.isTextual() ? codec.asText() : codec.path("name").asText();
      JsonNode settings = codec.path("configuration");
      if (!name.equals("sharding_indexed")) {
        add(name.substring(name.startsWith(NUMCODECS) ? NUMCODECS.length() : 0), settings);
      } else if (sharding == null && codecs.size() == 1) {
        sharding = settings;
        ofList(settings.path("codecs"));
      } else {
        throw new UnsupportedFeature("has shards within shards, or other codecs around them");
      }
    }
    return this;
  }

  private void add(String name, JsonNode settings) {
    switch (name) {
      case "bytes" -> bigEndian = settings.path("endian").asText().equals("big");
      case "transpose" -> transpose(settings.path("order"));
      case "vlen-utf8" -> holdsStrings = true;
      // These only round values as they are written.
      case "bitround" -> {}
      case "quantize" -> sameType(name, settings);
      case "delta" -> {
        Element element = sameType(name, settings);
        steps.add(new Differences(element.size(), element.family() == Element.Family.FLOAT));
      }
      case "shuffle" -> steps.add(new ByteShuffle(settings.path("elementsize").asInt(4)));
      case "blosc" -> steps.add(new Blosc());
      case "gzip" -> steps.add(Decompression.GZIP);
      case "zlib" -> steps.add(Decompression.ZLIB);
      case "zstd" -> steps.add(Decompression.ZSTD);
      case "lz4" -> steps.add(Decompression.LZ4);
      case "fletcher32" -> steps.add(ChunkChecksum.FLETCHER32);
      case "crc32c" -> {
        if (settings.path("location").asText().equals("start")) {
          throw new UnsupportedFeature("has checksums before its chunks");
        }
        steps.add(ChunkChecksum.CRC_32C);
      }
      default -> throw new UnsupportedFeature("uses the codec " + name);
    }
  }

  private static Element sameType(String name, JsonNode settings) {
    String type = settings.path("dtype").asText();
    Element element = ZarrType.ofNumPy(type).element();
    if (!settings.path("astype").asText(type).equals(type)
        || !element.isNumber()
        || element.bigEndian()
        || (element.family() == Element.Family.FLOAT && element.size() == 2)) {
      throw new UnsupportedFeature("uses the codec " + name + " with these types: " + settings);
    }
    return element;
  }

  private void transpose(JsonNode order) {
    List<Integer> places = order.valueStream().map(JsonNode::asInt).toList();
    if (places.size() != axes.size() || !places.containsAll(axes)) {
      throw new MalformedFileException("an array is transposed by " + order);
    }
    axes = places.stream().map(axes::get).toList();
  }
}
