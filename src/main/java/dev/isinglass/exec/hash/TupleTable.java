package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import java.util.Arrays;

/// A [WordTable] for keys of several words, which lie side by side in order of their ids.
final class TupleTable implements WordTable {
  private final int width;
  private final TaggedSlots slots;
  private final Buffer keys;
  private int size;

  TupleTable(int width, Memory memory) {
    this.width = width;
    this.slots = new TaggedSlots(memory);
    this.keys = memory.buffer();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void reserve(int count) {
    keys.ensure(8L * width * count);
    slots.reserve(count);
  }

  @Override
  public void insert(long[][] words, int from, int to, int[] ids) {
    keys.ensure(8L * width * (size + to - from));
    long[] hashes = hash(words, from, to);
    for (int start = from; start < to; start += TaggedSlots.STRETCH) {
      int end = Math.min(to, start + TaggedSlots.STRETCH);
      touch(hashes, start, end, ids);
      insert(words, hashes, start, end, ids);
    }
  }

  private void insert(long[][] words, long[] hashes, int from, int to, int[] ids) {
    for (int i = from; i < to; i++) {
      int index = slotOf(words, i, hashes[i]);
      int id = TaggedSlots.id(slots.get(index));
      if (id < 0) {
        id = size++;
        for (int word = 0; word < width; word++) {
          keys.setLong((long) id * width + word, words[word][i]);
        }
        slots.claim(index, hashes[i], id);
      }
      ids[i] = id;
    }
  }

  @Override
  public void find(long[][] words, int count, int[] ids) {
    long[] hashes = hash(words, 0, count);
    touch(hashes, 0, count, ids);
    for (int i = 0; i < count; i++) {
      ids[i] = TaggedSlots.id(slots.get(slotOf(words, i, hashes[i])));
    }
  }

  /// Uses the array after the last word as scratch.
  private long[] hash(long[][] words, int from, int to) {
    long[] hashes = words[width];
    Arrays.fill(hashes, from, to, 0);
    for (int word = 0; word < width; word++) {
      long[] values = words[word];
      for (int i = from; i < to; i++) {
        hashes[i] = Hashes.add(hashes[i], values[i]);
      }
    }
    return hashes;
  }

  /// Brings each key's first slot, and then the key that it holds, into the cache.
  private void touch(long[] hashes, int from, int to, int[] ids) {
    if (slots.isLarge()) {
      slots.touch(hashes, from, to, ids);
      for (int i = from; i < to; i++) {
        ids[i] = (int) keys.getLong((long) ids[i] * width);
      }
    }
  }

  private int slotOf(long[][] words, int key, long hash) {
    for (int index = slots.first(hash); ; index = slots.next(index)) {
      long slot = slots.get(index);
      if (slot == 0
          || (TaggedSlots.hasTag(slot, hash) && holds(TaggedSlots.id(slot), words, key))) {
        return index;
      }
    }
  }

  private boolean holds(int id, long[][] words, int key) {
    // Most tuples are pairs, for which setting up a loop would cost more than the work.
    long at = (long) id * width;
    long difference = (keys.getLong(at) ^ words[0][key]) | (keys.getLong(at + 1) ^ words[1][key]);
    for (int word = 2; word < width; word++) {
      difference |= keys.getLong(at + word) ^ words[word][key];
    }
    return difference == 0;
  }
}
