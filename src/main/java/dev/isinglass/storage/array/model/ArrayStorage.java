package dev.isinglass.storage.array.model;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.List;

/// Where a variable's values lie. Shared between threads.
public interface ArrayStorage {
  /// Puts a box into `target`, in the file's byte order. What was never written is fill.
  void read(Slab slab, ArrayIo io, RawValues target);

  /// Names the bytes that [#read] needs for a box. Finding them may read an index.
  default void locate(Slab slab, ArrayIo io, BlockBytes bytes) {}

  /// The extents of the boxes that are decoded whole; empty if any box is as cheap as its size.
  default List<Long> chunkShape() {
    return List.of();
  }

  /// Values that fail whoever reads them.
  ///
  /// @param reason completes "The variable NAME "
  record Unreadable(String reason) implements ArrayStorage {
    @Override
    public void read(Slab slab, ArrayIo io, RawValues target) {
      throw new MalformedFileException("a variable " + reason);
    }
  }

  /// The 64-bit numbers from 0, for a dimension without a coordinate.
  ArrayStorage INDEX =
      (slab, _, target) -> {
        Buffer values = target.restart(8 * slab.extent(0));
        for (long i = 0; i < slab.extent(0); i++) {
          values.setLong(i, slab.start(0) + i);
        }
      };
}
