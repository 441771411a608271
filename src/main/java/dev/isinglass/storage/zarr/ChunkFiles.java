package dev.isinglass.storage.zarr;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ChunkIndex;
import dev.isinglass.storage.file.ClaimedFolder;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the file of a chunk or a shard, which is named by its position.
///
/// @param prefixed whether names start with `c`, as is usual in version 3
record ChunkFiles(ClaimedFolder store, String node, boolean prefixed, String separator)
    implements ChunkIndex {
  @Override
  public @Nullable Location find(long[] position, ArrayIo io) {
    Stream<String> parts =
        Stream.concat(
            prefixed ? Stream.of("c") : position.length == 0 ? Stream.of("0") : Stream.empty(),
            Arrays.stream(position).mapToObj(Long::toString));
    return store
        .member(parts.collect(Collectors.joining(separator, node, "")))
        .map(file -> new Location(file, 0, file.size(), 0))
        .orElse(null);
  }
}
