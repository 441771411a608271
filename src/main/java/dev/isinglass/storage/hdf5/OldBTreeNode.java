package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;

/// A node of HDF5's version 1 B-tree: keys and children in turn, and no checksum.
record OldBTreeNode(int level, int count, int keySize, int entrySize, Hdf5Fields entries) {
  /// For the root, which may have any level.
  static final int ANY_LEVEL = -1;

  static OldBTreeNode read(Hdf5File file, long address, int keySize, ArrayIo io) {
    Hdf5Fields head = file.at(address, 8, io).expect("TREE").skip(1);
    int level = head.oneByte();
    int count = head.twoBytes();
    int entrySize = keySize + file.addressSize();
    long first = address + 8 + 2L * file.addressSize();
    return new OldBTreeNode(
        level, count, keySize, entrySize, file.at(first, (long) count * entrySize + keySize, io));
  }

  /// A child's level must be one less than its parent's, so that no path goes in a circle.
  OldBTreeNode onLevel(int expected) {
    if (expected != ANY_LEVEL && level != expected) {
      throw Hdf5Fields.damaged("B-tree");
    }
    return this;
  }

  Hdf5Fields key(int index) {
    return entries.copy().skip((long) index * entrySize);
  }

  long child(int index) {
    return key(index).skip(keySize).address();
  }
}
