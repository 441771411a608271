package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;

/// A [WordTable] for keys of one word, which lie in the slots beside their ids.
final class LongTable implements WordTable {
  private static final int INITIAL_BITS = 10;

  /// Slots are two words: the key, and its id plus one.
  private Buffer slots;

  private Buffer spare;
  private int bits;
  private int size;

  LongTable(Memory memory) {
    slots = memory.buffer();
    spare = memory.buffer();
    allocate(INITIAL_BITS);
  }

  @Override
  public int size() {
    return size;
  }

  /// Takes an id for a key that the caller keeps itself.
  int reserveId() {
    return size++;
  }

  @Override
  public void insert(long[][] words, int from, int to, int[] ids) {
    for (int done = from; done < to; ) {
      // A small table stays sparse, because a collision costs a mispredicted branch.
      int room = (1 << bits >> (bits < 16 ? 3 : 1)) - size;
      if (room < 64) {
        grow();
      } else {
        int end = Math.min(to, done + room);
        insertWithRoom(words[0], done, end, ids);
        done = end;
      }
    }
  }

  private void insertWithRoom(long[] keys, int from, int to, int[] ids) {
    Buffer table = slots;
    int shift = 64 - bits;
    long mask = (1L << bits) - 1;
    for (int i = from; i < to; i++) {
      long key = keys[i];
      long index = Hashes.add(0, key) >>> shift;
      int id;
      while ((id = (int) table.getLong(2 * index + 1)) != 0 && table.getLong(2 * index) != key) {
        index = index + 1 & mask;
      }
      if (id == 0) {
        id = ++size;
        table.setLong(2 * index, key);
        table.setLong(2 * index + 1, id);
      }
      ids[i] = id - 1;
    }
  }

  @Override
  public void find(long[][] words, int count, int[] ids) {
    long[] keys = words[0];
    for (int i = 0; i < count; i++) {
      ids[i] = (int) slots.getLong(2 * slotOf(keys[i]) + 1) - 1;
    }
  }

  /// The slot that holds the key, or the empty one where it belongs.
  private long slotOf(long key) {
    long index = Hashes.add(0, key) >>> (64 - bits);
    while (slots.getLong(2 * index + 1) != 0 && slots.getLong(2 * index) != key) {
      index = (index + 1) & ((1L << bits) - 1);
    }
    return index;
  }

  private void grow() {
    Buffer old = slots;
    long oldCount = 1L << bits;
    slots = spare;
    spare = old;
    allocate(KeyTable.grownBits(bits));
    for (long i = 0; i < oldCount; i++) {
      long id = old.getLong(2 * i + 1);
      if (id != 0) {
        long index = slotOf(old.getLong(2 * i));
        slots.setLong(2 * index, old.getLong(2 * i));
        slots.setLong(2 * index + 1, id);
      }
    }
    old.free();
  }

  private void allocate(int newBits) {
    bits = newBits;
    slots.reset(16L << bits).fill(0, 16L << bits, 0);
  }
}
