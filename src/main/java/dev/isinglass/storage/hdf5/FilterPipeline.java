package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.codec.Blosc;
import dev.isinglass.storage.array.codec.ByteShuffle;
import dev.isinglass.storage.array.codec.ChunkChecksum;
import dev.isinglass.storage.array.codec.ChunkCodec;
import dev.isinglass.storage.array.codec.Decompression;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Reads the list of filters that a dataset's chunks went through.
final class FilterPipeline {
  private static final int MOST_FILTERS = 32;
  private static final int FIRST_UNRESERVED = 256;
  private static final Map<Integer, String> NAMES =
      Map.of(4, "szip", 5, "n-bit", 6, "scale-offset", 307, "bzip2", 32000, "LZF", 32004, "LZ4");

  private FilterPipeline() {}

  static List<ChunkCodec> read(Hdf5Fields message) {
    boolean old = message.oneByte() == 1;
    int count = message.oneByte();
    if (count >= MOST_FILTERS) {
      throw Hdf5Fields.damaged("list of filters");
    }
    message.skip(old ? 6 : 0);
    List<ChunkCodec> codecs = new ArrayList<>();
    while (codecs.size() < count) {
      int id = message.twoBytes();
      int nameLength = old || id >= FIRST_UNRESERVED ? message.twoBytes() : 0;
      int parameters = message.skip(2).twoBytes();
      message.skip(nameLength);
      codecs.add(codec(id, message.take(4L * (parameters + (old ? parameters & 1 : 0)))));
    }
    return codecs;
  }

  private static ChunkCodec codec(int id, Hdf5Fields parameters) {
    return switch (id) {
      case 1 -> Decompression.ZLIB;
      case 2 -> new ByteShuffle((int) parameters.number(4));
      case 3 -> ChunkChecksum.FLETCHER32;
      case 32001 -> new Blosc();
      case 32015 -> Decompression.ZSTD;
      default ->
          throw new UnsupportedFeature(
              "uses HDF5's %s filter (nccopy -d 4 rewrites it with deflate)"
                  .formatted(NAMES.getOrDefault(id, "number " + id)));
    };
  }
}
