package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;

/// Numbers distinct strings from 0, in order of first appearance. NULL has an id of its own, whose
/// entry is empty.
public final class StringTable {
  private final TaggedSlots slots;
  private final Vector entries;
  private int nullId = -1;

  public StringTable(DataType type, Memory memory) {
    slots = new TaggedSlots(memory);
    entries = new Vector(type, memory);
  }

  /// The strings by id, fit to be a dictionary.
  public Vector entries() {
    return entries;
  }

  void reserve(int strings) {
    slots.reserve(strings);
  }

  boolean isNull(int id) {
    return id == nullId;
  }

  /// The id of NULL. If it is new it is added, or else gives -1.
  int nullId(boolean add) {
    if (nullId < 0 && add) {
      nullId = entries.size();
      entries.appendUninitialised(0);
    }
    return nullId;
  }

  /// The id of a row's string. One that is new is added, or else gives -1.
  int id(Vector strings, int row, boolean add) {
    return id(strings, row, hash(strings, row), add);
  }

  /// As [#id], for `count` rows, into the start of `ids`.
  ///
  /// @param hashes scratch
  void ids(Vector strings, int from, int count, boolean add, long[] hashes, int[] ids) {
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(strings, from + i);
    }
    if (slots.isLarge()) {
      // Each key's first slot, its offset and then its text come into the cache.
      slots.touch(hashes, 0, count, ids);
      for (int i = 0; i < count; i++) {
        ids[i] = entries.values().getInt(ids[i]);
      }
      for (int i = 0; i < count; i++) {
        ids[i] = entries.bytes().getByte(ids[i]);
      }
    }
    for (int i = 0; i < count; i++) {
      ids[i] = strings.isNull(from + i) ? nullId(add) : id(strings, from + i, hashes[i], add);
    }
  }

  private static long hash(Vector strings, int row) {
    int start = strings.start(row);
    return Hashes.ofBytes(strings.text(), start, strings.end(row) - start);
  }

  private int id(Vector strings, int row, long hash, boolean add) {
    Buffer text = strings.text();
    int start = strings.start(row);
    int length = strings.end(row) - start;
    for (int index = slots.first(hash); ; index = slots.next(index)) {
      long slot = slots.get(index);
      int id = TaggedSlots.id(slot);
      if (id < 0) {
        if (add) {
          id = entries.size();
          entries.appendBytes(text, start, length);
          slots.claim(index, hash, id);
        }
        return id;
      }
      if (TaggedSlots.hasTag(slot, hash) && holds(id, text, start, length)) {
        return id;
      }
    }
  }

  private boolean holds(int id, Buffer text, int start, int length) {
    int own = entries.values().getInt(id);
    return entries.values().getInt(id + 1L) - own == length
        && Bytes.equal(entries.bytes(), own, text, start, length);
  }
}
