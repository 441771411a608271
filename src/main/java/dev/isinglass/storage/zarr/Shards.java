package dev.isinglass.storage.zarr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.storage.array.codec.ChunkChecksum;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ChunkIndex;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Finds chunks within shards: files that hold a box of chunks, and an offset and a length for
/// each.
final class Shards implements ChunkIndex {
  private static final int ENTRY = 16;
  private static final long ABSENT = -1;

  private final ChunkFiles files;
  private final long[] chunksPerShard;
  private final long entriesBytes;
  private final boolean hasChecksum;
  private final boolean indexFirst;
  private final ByteOrder order;

  Shards(ChunkFiles files, long[] shard, long[] chunk, JsonNode settings) {
    if (shard.length != chunk.length
        || IntStream.range(0, shard.length)
            .anyMatch(i -> chunk[i] < 1 || shard[i] < 1 || shard[i] % chunk[i] != 0)) {
      throw new MalformedFileException("an array's chunks do not divide its shards");
    }
    this.files = files;
    chunksPerShard = new long[shard.length];
    Arrays.setAll(chunksPerShard, axis -> shard[axis] / chunk[axis]);
    entriesBytes = Math.multiplyExact(Slab.whole(chunksPerShard).cells(), ENTRY);
    ZarrCodecs codecs = new ZarrCodecs(0).ofList(settings.path("index_codecs"));
    hasChecksum = !codecs.steps.isEmpty();
    if (hasChecksum && !codecs.steps.equals(List.of(ChunkChecksum.CRC_32C))) {
      throw new UnsupportedFeature("encodes the index of its shards in an unknown way");
    }
    indexFirst = settings.path("index_location").asText().equals("start");
    order = codecs.bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  @Override
  public @Nullable Location find(long[] position, ArrayIo io) {
    long[] outer = new long[position.length];
    long entry = 0;
    for (int axis = 0; axis < position.length; axis++) {
      outer[axis] = position[axis] / chunksPerShard[axis];
      entry = entry * chunksPerShard[axis] + position[axis] % chunksPerShard[axis];
    }
    Location shard = files.find(outer, io);
    if (shard == null) {
      return null;
    }
    StoredFile file = shard.file();
    ByteBuffer index =
        io.remember(file, 0, ByteBuffer.class, () -> index(file, io), ByteBuffer::capacity);
    long offset = index.getLong((int) entry * ENTRY);
    long length = index.getLong((int) entry * ENTRY + 8);
    return offset == ABSENT && length == ABSENT ? null : new Location(file, offset, length, 0);
  }

  private ByteBuffer index(StoredFile file, ArrayIo io) {
    long length = entriesBytes + (hasChecksum ? 4 : 0);
    byte[] bytes = io.bytes(file, indexFirst ? 0 : file.size() - length, length);
    ByteBuffer index = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (hasChecksum) {
      CRC32C sum = new CRC32C();
      sum.update(bytes, 0, bytes.length - 4);
      if ((int) sum.getValue() != index.getInt(bytes.length - 4)) {
        throw new MalformedFileException("the index of its shard " + file.path() + " is damaged");
      }
    }
    return index.order(order);
  }
}
