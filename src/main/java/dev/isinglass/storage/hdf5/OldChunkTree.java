package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ChunkIndex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Finds chunks in a version 1 B-tree, whose keys are a chunk's size, filter mask and first cell.
final class OldChunkTree implements ChunkIndex {
  private final Hdf5File file;
  private final long root;
  private final long[] chunk;

  private OldChunkTree(Hdf5File file, long root, long[] chunk) {
    this.file = file;
    this.root = root;
    this.chunk = chunk;
  }

  static ChunkIndex of(Hdf5File file, long root, long[] chunk) {
    return root == Hdf5File.NOWHERE ? (_, _) -> null : new OldChunkTree(file, root, chunk);
  }

  @Override
  public @Nullable Location find(long[] position, ArrayIo io) {
    OldBTreeNode node = node(root, io);
    while (true) {
      int low = 0;
      for (int high = node.count(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (Arrays.compare(position(node, middle), position) <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      int last = low - 1;
      if (last < 0 || (node.level() == 0 && !Arrays.equals(position(node, last), position))) {
        return null;
      }
      if (node.level() == 0) {
        Hdf5Fields key = node.key(last);
        return new Location(
            file.stored(), file.position(node.child(last)), key.number(4), (int) key.number(4));
      }
      node = node(node.child(last), io).onLevel(node.level() - 1);
    }
  }

  /// A key out of order would hide chunks, which would then read as fill.
  private OldBTreeNode node(long address, ArrayIo io) {
    return io.remember(
        file.stored(),
        address,
        OldBTreeNode.class,
        () -> {
          OldBTreeNode node = OldBTreeNode.read(file, address, 16 + 8 * chunk.length, io);
          for (int index = 1; index < node.count(); index++) {
            if (Arrays.compare(position(node, index - 1), position(node, index)) >= 0) {
              throw Hdf5Fields.damaged("B-tree");
            }
          }
          return node;
        },
        node -> node.entries().remaining());
  }

  private long[] position(OldBTreeNode node, int index) {
    Hdf5Fields key = node.key(index).skip(8);
    long[] position = new long[chunk.length];
    for (int axis = 0; axis < chunk.length; axis++) {
      long cell = key.number(8);
      position[axis] = cell / chunk[axis];
      if (cell < 0 || cell % chunk[axis] != 0) {
        throw Hdf5Fields.damaged("B-tree");
      }
    }
    return position;
  }
}
