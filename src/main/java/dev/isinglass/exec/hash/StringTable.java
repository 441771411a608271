package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;

/// Numbers distinct strings from 0, in order of first appearance. NULL has an id of its own, whose
/// entry is empty.
public final class StringTable {

  private static final long CACHED_BYTES = 512 << 10;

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

  boolean hasNull() {
    return nullId >= 0;
  }

  /// The id of NULL. If it is new it is added, or else gives -1.
  int nullId(boolean add) {
    if (nullId < 0 && add) {
      nullId = entries.size();
      entries.appendUninitialised(0);
    }
    return nullId;
  }

  /// Writes the ids of `rows[0..count)` to the start of `ids`. A string that is new is added, or
  /// else gives -1.
  ///
  /// @param hashes scratch
  void ids(Vector strings, int[] rows, int count, boolean add, long[] hashes, int[] ids) {
    for (int from = 0; from < count; from += TaggedSlots.STRETCH) {
      int to = Math.min(count, from + TaggedSlots.STRETCH);
      for (int i = from; i < to; i++) {
        hashes[i] = hash(strings, rows[i]);
      }
      if (slots.isLarge() || entries.bytes().capacity() > CACHED_BYTES) {
        touch(hashes, from, to, ids);
      }
      for (int i = from; i < to; i++) {
        ids[i] = strings.isNull(rows[i]) ? nullId(add) : id(strings, rows[i], hashes[i], add);
      }
    }
  }

  /// Brings each key's first slot, its offsets and then both ends of its text into the cache.
  private void touch(long[] hashes, int from, int to, int[] ids) {
    slots.touch(hashes, from, to, ids);
    Buffer offsets = entries.values();
    Buffer text = entries.bytes();
    for (int i = from; i < to && entries.size() > 0; i++) {
      ids[i] = text.getByte(offsets.getInt(ids[i])) + text.getByte(offsets.getInt(ids[i] + 1L));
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
