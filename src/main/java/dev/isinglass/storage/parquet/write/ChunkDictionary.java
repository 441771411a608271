package dev.isinglass.storage.parquet.write;

import java.util.Arrays;
import java.util.Optional;

/// The distinct values of a column chunk, and each value's code among them.
///
/// @param entries for each code, the first value that has it
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ChunkDictionary(int[] entries, int[] codes) {
  private static final int MOST_BYTES = 1 << 20;

  /// If hardly any of so many values repeat, the others are not tried.
  private static final int TRIAL = 4096;

  /// Empty if the values take less room as they are. It is decided for the whole chunk: a short
  /// page alone would show few repeats among some thousand names.
  static Optional<ChunkDictionary> of(PlainValues values) {
    int count = values.count();
    int[] codes = new int[Math.min(count, TRIAL)];
    int[] entries = new int[16];
    int[] slots = index(values, entries, 0);
    int size = 0;
    long bytes = 0;
    for (int value = 0; value < count; value++) {
      if (value == TRIAL) {
        if (size > TRIAL - TRIAL / 64) {
          return Optional.empty();
        }
        codes = Arrays.copyOf(codes, count);
      }
      int slot = find(values, value, entries, slots);
      if (slots[slot] == 0) {
        bytes += values.offset(value + 1) - values.offset(value);
        if (bytes > MOST_BYTES) {
          return Optional.empty();
        }
        entries[size++] = value;
        slots[slot] = size;
      }
      codes[value] = slots[slot] - 1;
      if (size == entries.length) {
        entries = Arrays.copyOf(entries, 2 * size);
        slots = index(values, entries, size);
      }
    }
    ChunkDictionary dictionary = new ChunkDictionary(Arrays.copyOf(entries, size), codes);
    boolean smaller = bytes + (long) count * dictionary.bits() / Byte.SIZE < values.offset(count);
    return smaller ? Optional.of(dictionary) : Optional.empty();
  }

  /// Of each code.
  int bits() {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, entries.length - 1));
  }

  /// A table of open addressing, at most half full, in which a slot holds a code plus one.
  private static int[] index(PlainValues values, int[] entries, int size) {
    int[] slots = new int[2 * entries.length];
    for (int code = 0; code < size; code++) {
      slots[find(values, entries[code], entries, slots)] = code + 1;
    }
    return slots;
  }

  /// The slot that has a value, or the free one where it belongs.
  private static int find(PlainValues values, int value, int[] entries, int[] slots) {
    int mask = slots.length - 1;
    int slot = (int) (values.hash(value) >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] != 0 && !values.same(entries[slots[slot] - 1], value)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
