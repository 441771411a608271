package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/// HDF5's version 2 B-tree, which has records in its inner nodes too.
final class NewBTree {
  private static final int NODE_OVERHEAD = 10;
  private static final int DEEPEST = 32;

  private final Hdf5File file;
  private final ArrayIo io;
  private final int recordSize;
  private final int depth;
  private final long root;
  private final int rootCount;
  private final int countSize;

  /// The size of a pointer to a child, in a node of each depth.
  private final int[] pointerSizes;

  NewBTree(Hdf5File file, long address, ArrayIo io) {
    this.file = file;
    this.io = io;
    Hdf5Fields header =
        file.checked(address, "BTHD", 18L + file.addressSize() + file.lengthSize(), io);
    long nodeSize = header.skip(2).number(4);
    recordSize = header.twoBytes();
    depth = header.twoBytes();
    root = header.skip(2).address();
    rootCount = header.twoBytes();
    if (recordSize == 0 || depth > DEEPEST) {
      throw Hdf5Fields.damaged("B-tree");
    }
    // The widths of a pointer's counts follow from the most records that could lie below it.
    long mostBelow = (nodeSize - NODE_OVERHEAD) / recordSize;
    countSize = Hdf5Fields.sizeFor(mostBelow);
    pointerSizes = new int[depth + 1];
    for (int level = 1; level <= depth; level++) {
      int pointer =
          file.addressSize() + countSize + (level > 1 ? Hdf5Fields.sizeFor(mostBelow) : 0);
      long most = (nodeSize - NODE_OVERHEAD - pointer) / (recordSize + pointer);
      mostBelow = (most + 1) * mostBelow + most;
      pointerSizes[level] = pointer;
    }
  }

  private final class Node {
    final int level;
    final long count;
    final Hdf5Fields body;

    Node(long address, int level, long count) {
      this.level = level;
      this.count = count;
      long length = 6 + count * recordSize + (count + 1) * pointerSizes[level];
      body = file.checked(address, level == 0 ? "BTLF" : "BTIN", length, io).skip(2);
    }

    Hdf5Fields entry(long index) {
      return body.copy().skip(index * recordSize).take(recordSize);
    }

    Node child(long index) {
      Hdf5Fields pointer = body.copy().skip(count * recordSize + index * pointerSizes[level]);
      return new Node(pointer.address(), level - 1, pointer.number(countSize));
    }
  }

  List<Hdf5Fields> records() {
    List<Hdf5Fields> records = new ArrayList<>();
    if (root != Hdf5File.NOWHERE) {
      collect(new Node(root, depth, rootCount), records);
    }
    return records;
  }

  private void collect(Node node, List<Hdf5Fields> records) {
    for (long index = 0; index <= node.count; index++) {
      io.spend(64);
      if (node.level > 0) {
        collect(node.child(index), records);
      }
      if (index < node.count) {
        records.add(node.entry(index));
      }
    }
  }

  /// @param order negative if the wanted record comes before the given one, and 0 if it is that
  Optional<Hdf5Fields> find(ToIntFunction<Hdf5Fields> order) {
    if (root == Hdf5File.NOWHERE) {
      return Optional.empty();
    }
    for (Node node = new Node(root, depth, rootCount); ; ) {
      long low = 0;
      for (long high = node.count; low < high; ) {
        long middle = (low + high) >>> 1;
        int side = order.applyAsInt(node.entry(middle));
        if (side == 0) {
          return Optional.of(node.entry(middle));
        } else if (side < 0) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      if (node.level == 0) {
        return Optional.empty();
      }
      node = node.child(low);
    }
  }
}
