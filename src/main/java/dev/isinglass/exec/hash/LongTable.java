package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

/// A [WordTable] for keys of one word, which lie in the slots beside their ids.
///
/// If the first keys lie close together, a window around them is indexed directly: it has no
/// collisions, and takes a tenth of the cache. Keys outside it go to the slots.
final class LongTable implements WordTable {
  private static final int INITIAL_BITS = 10;
  private static final long WIDEST_SPAN = 1 << 18;

  /// Slots are two words: the key, and its id plus one.
  private Buffer slots;

  private Buffer spare;
  private int bits;
  private int size;
  private int slotsUsed;

  /// The id plus one of each key from `windowStart` on.
  private final Buffer window;

  private long windowStart;
  private long windowSize;

  LongTable(Memory memory) {
    slots = memory.buffer();
    spare = memory.buffer();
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
  public void insert(long[][] words, int from, int to, int[] ids) {
    for (int done = insertInWindow(words[0], from, to, ids); done < to; ) {
      // A small table stays sparse, because a collision costs a mispredicted branch.
      int room = ((1 << bits) >> (bits < 16 ? 3 : 1)) - slotsUsed;
      if (room < 64) {
        grow();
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

  private void grow() {
    if (bits == INITIAL_BITS) {
      placeWindow();
    }
    Buffer old = slots;
    long oldCount = 1L << bits;
    slots = spare;
    spare = old;
    allocate(KeyTable.grownBits(bits));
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

  private void placeWindow() {
    // As distances from any one key, the others may lie on both sides of a wrap-around.
    long[] keys =
        LongStream.range(0, 1L << bits)
            .filter(i -> slots.getLong(2 * i + 1) != 0)
            .map(i -> slots.getLong(2 * i))
            .toArray();
    LongSummaryStatistics distances =
        Arrays.stream(keys).map(key -> key - keys[0]).summaryStatistics();
    long span = distances.getMax() - distances.getMin();
    if (span >= 0 && span <= WIDEST_SPAN) {
      windowStart = keys[0] + distances.getMin() - span / 2;
      windowSize = 2 * span + 1;
      window.ensure(4 * windowSize).fill(0, 4 * windowSize, 0);
    }
  }

  private void allocate(int newBits) {
    bits = newBits;
    slots.reset(16L << bits).fill(0, 16L << bits, 0);
  }
}
