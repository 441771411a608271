package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;

/// The open-addressed slots of a table that keeps its keys elsewhere. A slot is zero, or the upper
/// half of a key's hash above its id plus one, so growing needs no key.
final class TaggedSlots {
  /// So many keys' lines fit the nearest cache between their fetch and their use.
  static final int STRETCH = 128;

  private static final int INITIAL_BITS = 8;

  private Buffer slots;
  private Buffer spare;
  private int bits;

  TaggedSlots(Memory memory) {
    slots = memory.buffer();
    spare = memory.buffer();
    allocate(INITIAL_BITS);
  }

  int first(long hash) {
    return (int) (hash >>> (64 - bits));
  }

  /// Loads the first slot for each hash, as [LongTable] does; `ids` gets its id if the tag fits, or
  /// else 0.
  void touch(long[] hashes, int from, int to, int[] ids) {
    for (int i = from; i < to; i++) {
      long slot = get(first(hashes[i]));
      int id = id(slot);
      ids[i] = id & ~(id >> 31) & (int) ((((slot ^ hashes[i]) >>> 32) - 1) >> 63);
    }
  }

  boolean isLarge() {
    return bits >= KeyTable.UNCACHED_BITS;
  }

  int next(int index) {
    return (index + 1) & ((1 << bits) - 1);
  }

  long get(int index) {
    return slots.getLong(index);
  }

  static boolean hasTag(long slot, long hash) {
    return (slot ^ hash) >>> 32 == 0;
  }

  /// The slot's id, which is -1 for an empty one.
  static int id(long slot) {
    return (int) slot - 1;
  }

  /// Fills the empty slot at `index` with the next id.
  void claim(int index, long hash, int id) {
    slots.setLong(index, (hash & (-1L << 32)) | (id + 1L));
    if (id >= 1 << (bits - 1)) {
      grow(KeyTable.grownBits(bits));
    }
  }

  void reserve(int keys) {
    if (KeyTable.bitsFor(keys) > bits) {
      grow(KeyTable.bitsFor(keys));
    }
  }

  private void grow(int newBits) {
    Buffer old = slots;
    int oldCount = 1 << bits;
    slots = spare;
    spare = old;
    allocate(newBits);
    for (int i = 0; i < oldCount; i++) {
      long slot = old.getLong(i);
      if (slot != 0) {
        int index = first(slot);
        while (get(index) != 0) {
          index = next(index);
        }
        slots.setLong(index, slot);
      }
    }
    old.free();
  }

  private void allocate(int newBits) {
    bits = newBits;
    slots.reset(8L << bits).fill(0, 8L << bits, 0);
  }
}
