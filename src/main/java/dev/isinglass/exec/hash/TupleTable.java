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
  public void insert(long[][] words, int from, int to, int[] ids) {
    keys.ensure(8L * width * (size + to - from));
    long[] hashes = hash(words, from, to);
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
    long difference = 0;
    for (int word = 0; word < width; word++) {
      difference |= keys.getLong((long) id * width + word) ^ words[word][key];
    }
    return difference == 0;
  }
}
