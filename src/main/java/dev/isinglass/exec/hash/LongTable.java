package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;

/// A [WordTable] for keys of one word, which lie in the slots beside their ids.
///
/// While the keys lie close together, a window around them is indexed directly: it has no
/// collisions, and takes a tenth of the cache. Keys outside it go to the slots.
final class LongTable implements WordTable {
  private static final int INITIAL_BITS = 10;
  private static final long WIDEST_SPAN = 1 << 18;

  /// Beyond the widest span, a window may have this many places for each key, twice over.
  private static final long SPAN_PER_KEY = 6;

  private final Memory memory;

  /// Slots are two words: the key, and its id plus one.
  private Buffer slots;

  private int bits;
  private int size;
  private int slotsUsed;

  /// The id plus one of each key from `windowStart` on.
  private Buffer window;

  private long windowStart;
  private long windowSize;

  /// Whether the keys have been found too far apart for the window to grow.
  private boolean scattered;

  /// Whether the caller has chosen the size.
  private boolean sized;

  LongTable(Memory memory) {
    this.memory = memory;
    slots = memory.buffer();
    window = memory.buffer();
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
  public void reserve(int keys) {
    if (KeyTable.bitsFor(keys) > bits && (scattered || size == 0)) {
      grow(KeyTable.bitsFor(keys));
      sized = true;
    }
  }

  @Override
  public void insert(long[][] words, int from, int to, int[] ids) {
    touch(words[0], from, to, ids);
    for (int done = insertInWindow(words[0], from, to, ids); done < to; ) {
      // A small table stays sparse, because a collision costs a mispredicted branch.
      int room = ((1 << bits) >> (bits < KeyTable.UNCACHED_BITS && !sized ? 3 : 1)) - slotsUsed;
      if (room < 64) {
        grow(KeyTable.grownBits(bits));
      } else if (windowSize == 0) {
        int end = Math.min(to, done + room);
        insertWithRoom(words[0], done, end, ids);
        done = end;
      } else {
        int end = done;
        while (end < Math.min(to, done + room) && !inWindow(words[0][end])) {
          end++;
        }
        insertWithRoom(words[0], done, end, ids);
        done = insertInWindow(words[0], end, to, ids);
      }
    }
  }

  /// Loads each key's first slot, into `ids` so that the loads stay. Free of branches, their cache
  /// misses overlap; in the loop that probes, every mispredicted comparison waits for one.
  private void touch(long[] keys, int from, int to, int[] ids) {
    if (bits < KeyTable.UNCACHED_BITS) {
      return;
    }
    int shift = 64 - bits;
    for (int i = from; i < to; i++) {
      ids[i] = (int) slots.getLong(2 * (Hashes.add(0, keys[i]) >>> shift));
    }
  }

  private boolean inWindow(long key) {
    return Long.compareUnsigned(key - windowStart, windowSize) < 0;
  }

  /// Stops at the first key outside the window, and returns its position.
  private int insertInWindow(long[] keys, int from, int to, int[] ids) {
    for (int i = from; i < to; i++) {
      if (!inWindow(keys[i])) {
        return i;
      }
      int id = window.getInt(keys[i] - windowStart);
      if (id == 0) {
        id = ++size;
        window.setInt(keys[i] - windowStart, id);
      }
      ids[i] = id - 1;
    }
    return to;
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
        slotsUsed++;
        table.setLong(2 * index, key);
        table.setLong(2 * index + 1, id);
      }
      ids[i] = id - 1;
    }
  }

  @Override
  public void find(long[][] words, int count, int[] ids) {
    long[] keys = words[0];
    touch(keys, 0, count, ids);
    for (int i = 0; i < count; i++) {
      long key = keys[i];
      ids[i] =
          (inWindow(key)
                  ? window.getInt(key - windowStart)
                  : (int) slots.getLong(2 * slotOf(key) + 1))
              - 1;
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

  private void grow(int newBits) {
    boolean widened = !scattered && slotsUsed > 0 && widenWindow();
    Buffer old = slots;
    long oldCount = 1L << bits;
    slots = memory.buffer();
    allocate(widened ? bits : newBits);
    for (long i = 0; i < oldCount; i++) {
      long id = old.getLong(2 * i + 1);
      if (id != 0 && inWindow(old.getLong(2 * i))) {
        window.setInt(old.getLong(2 * i) - windowStart, (int) id);
        slotsUsed--;
      } else if (id != 0) {
        long index = slotOf(old.getLong(2 * i));
        slots.setLong(2 * index, old.getLong(2 * i));
        slots.setLong(2 * index + 1, id);
      }
    }
    old.free();
  }

  /// Moves the window to cover the keys in the slots too, with room on both sides, if it may.
  private boolean widenWindow() {
    // As distances from any one key, the others may lie on both sides of a wrap-around.
    long origin = windowStart;
    long least = 0;
    long greatest = Math.max(0, windowSize - 1);
    boolean anchored = windowSize > 0;
    for (long i = 0; i < 1L << bits; i++) {
      if (slots.getLong(2 * i + 1) != 0) {
        origin = anchored ? origin : slots.getLong(2 * i);
        anchored = true;
        least = Math.min(least, slots.getLong(2 * i) - origin);
        greatest = Math.max(greatest, slots.getLong(2 * i) - origin);
      }
    }
    long span = greatest - least;
    scattered = span < 0 || span > Math.max(WIDEST_SPAN, SPAN_PER_KEY * size);
    if (scattered) {
      return false;
    }
    // Keys that rise, as ids and sorted columns do, need no room below.
    long below = least < 0 ? span / 2 : 0;
    long wider = 2 * span + 1;
    Buffer old = window;
    window = memory.buffer(4 * wider);
    window.fill(0, 4 * wider, 0);
    window.copyFrom(old, 0, 4 * (below - least), 4 * windowSize);
    old.free();
    windowStart = origin + least - below;
    windowSize = wider;
    return true;
  }

  private void allocate(int newBits) {
    bits = newBits;
    slots.reset(16L << bits).fill(0, 16L << bits, 0);
  }
}
