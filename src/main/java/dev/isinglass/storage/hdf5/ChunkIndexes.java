package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ChunkIndex;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The five ways in which a layout of version 4 or 5 finds its chunks.
final class ChunkIndexes {
  private static final int EDGES_UNFILTERED = 1;
  private static final int SINGLE_FILTERED = 2;

  private final Hdf5File file;
  private final Dataspace space;
  private final long[] chunk;
  private final long chunkBytes;

  ChunkIndexes(Hdf5File file, Dataspace space, long[] chunk, int elementSize) {
    this.file = file;
    this.space = space;
    this.chunk = chunk;
    this.chunkBytes = Math.multiplyExact(Slab.whole(chunk).cells(), elementSize);
  }

  /// Reads the rest of the layout, from the type of its index on.
  ChunkIndex read(Hdf5Fields layout, int flags) {
    int type = layout.oneByte();
    boolean sized = type == 1 && (flags & SINGLE_FILTERED) != 0;
    long size = sized ? layout.length() : chunkBytes;
    int mask = sized ? (int) layout.number(4) : 0;
    // The parameters before the address stand in the index's own header too.
    long address = layout.skip(type == 3 ? 1 : type == 4 ? 5 : type == 5 ? 6 : 0).address();
    if (address == Hdf5File.NOWHERE) {
      return (_, _) -> null;
    }
    ChunkIndex index =
        switch (type) {
          case 1 -> (_, _) -> at(address, size, mask);
          case 2 -> (position, _) -> at(address + number(position) * chunkBytes, chunkBytes, 0);
          case 3 -> (position, io) -> entry(ChunkArrays.fixed(file, address, number(position), io));
          case 4 ->
              (position, io) -> entry(ChunkArrays.extensible(file, address, number(position), io));
          case 5 -> (position, io) -> entry(inTree(address, position, io));
          default -> throw new UnsupportedFeature("has HDF5's chunk index of type " + type);
        };
    return (flags & EDGES_UNFILTERED) == 0 ? index : withRawEdges(index);
  }

  private ChunkIndex withRawEdges(ChunkIndex index) {
    return (position, io) -> {
      ChunkIndex.Location found = index.find(position, io);
      boolean edge =
          IntStream.range(0, chunk.length)
              .anyMatch(axis -> (position[axis] + 1) * chunk[axis] > space.lengths().get(axis));
      return found != null && edge
          ? new ChunkIndex.Location(found.file(), found.offset(), chunkBytes, -1)
          : found;
    };
  }

  /// Chunks are numbered as if every axis had grown to its limit, an unlimited one first.
  private long number(long[] position) {
    long number = 0;
    long stride = 1;
    long unlimited = 0;
    for (int axis = chunk.length - 1; axis >= 0; axis--) {
      if (space.isUnlimited(axis)) {
        unlimited = position[axis];
      } else {
        number += position[axis] * stride;
        stride = Math.multiplyExact(stride, Math.ceilDiv(space.limits().get(axis), chunk[axis]));
      }
    }
    return Math.addExact(number, Math.multiplyExact(unlimited, stride));
  }

  /// A record is an entry, and then the chunk's position.
  private Optional<Hdf5Fields> inTree(long address, long[] position, ArrayIo io) {
    return new NewBTree(file, address, io)
        .find(
            entry -> {
              entry.skip(entry.remaining() - 8L * chunk.length);
              long[] key = new long[chunk.length];
              Arrays.setAll(key, _ -> entry.number(8));
              return Arrays.compare(position, key);
            })
        .map(entry -> entry.take(entry.remaining() - 8L * chunk.length));
  }

  /// An entry is an address and, if there are filters, the chunk's size and filter mask.
  private ChunkIndex.@Nullable Location entry(Optional<Hdf5Fields> found) {
    long address = found.map(Hdf5Fields::address).orElse(Hdf5File.NOWHERE);
    if (address == Hdf5File.NOWHERE) {
      return null;
    }
    Hdf5Fields rest = found.orElseThrow();
    return rest.remaining() == 0
        ? at(address, chunkBytes, 0)
        : at(address, rest.number(rest.remaining() - 4), (int) rest.number(4));
  }

  private ChunkIndex.Location at(long address, long size, int mask) {
    return new ChunkIndex.Location(file.stored(), file.position(address), size, mask);
  }
}
