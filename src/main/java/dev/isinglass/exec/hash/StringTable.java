package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;

/// Numbers distinct strings from 0, in order of first appearance.
public final class StringTable {
  private final TaggedSlots slots;
  private final Vector entries;

  public StringTable(DataType type, Memory memory) {
    slots = new TaggedSlots(memory);
    entries = new Vector(type, memory);
  }

  /// The strings by id, fit to be a dictionary.
  public Vector entries() {
    return entries;
  }

  /// The id of a row's string. One that is new is added, or else gives -1.
  int id(Vector strings, int row, boolean add) {
    Buffer text = strings.text();
    int start = strings.start(row);
    int length = strings.end(row) - start;
    long hash = Hashes.ofBytes(text, start, length);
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
