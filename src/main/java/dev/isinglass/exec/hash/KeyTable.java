package dev.isinglass.exec.hash;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Numbers distinct keys from 0, in order of first appearance. Keys are equal as in GROUP BY: NULL
/// is one value, NaN is one value, and so are the two zeros.
public final class KeyTable {
  /// A table of this size, in bits, no longer fits the cache that a core has to itself.
  static final int UNCACHED_BITS = 16;

  /// Of the largest table, which is at most half full: any id plus one fits in so many.
  static final int MAX_BITS = 30;

  private static final int WORTH_RESERVING = 1 << 11;

  private final List<DataType> types;
  private final Map<Integer, StringTable> strings = new HashMap<>();
  private final KeyPacker packer;
  private final WordTable table;

  /// A lone 64-bit key leaves no bit for NULL, so that one key is kept here.
  private final boolean nullApart;

  private int nullId = -1;

  public KeyTable(List<DataType> types, Memory memory) {
    this.types = List.copyOf(types);
    for (int key = 0; key < types.size(); key++) {
      if (!types.get(key).layout().isFixed()) {
        DataType stored = types.get(key).kind().isNested() ? DataType.VARBINARY : types.get(key);
        strings.put(key, new StringTable(stored, memory));
      }
    }
    nullApart = types.size() == 1 && types.getFirst().layout().width() == 8;
    packer = new KeyPacker(types, strings, true, !nullApart, memory);
    StringTable first = strings.get(0);
    if (types.size() == 1 && first != null) {
      table = new LoneString(first);
    } else {
      table = packer.width() == 1 ? new LongTable(memory) : new TupleTable(packer.width(), memory);
    }
  }

  /// Looks keys up without changing the table.
  @FunctionalInterface
  public interface Finder {
    /// Writes each key's id, or -1.
    void find(Vector[] keys, int count, int[] ids);
  }

  public int size() {
    return table.size();
  }

  /// Makes room for about this many keys, if they are enough for growing to cost anything.
  public void reserve(int keys) {
    if (keys >= WORTH_RESERVING) {
      table.reserve(keys);
    }
  }

  /// Writes the id of each of a batch's keys, adding those that are new.
  public void insert(Vector[] keys, int count, int[] ids) {
    long[][] words = packer.pack(keys, count);
    int from = 0;
    if (nullApart && keys[0].mayHaveNulls() && table instanceof LongTable longs) {
      for (int row = 0; row < count; row++) {
        if (keys[0].isNull(row)) {
          table.insert(words, from, row, ids);
          nullId = nullId < 0 ? longs.reserveId() : nullId;
          ids[row] = nullId;
          from = row + 1;
        }
      }
    }
    table.insert(words, from, count, ids);
  }

  /// The table of a key's strings, or null for a key of fixed width.
  @Nullable StringTable strings(int key) {
    return strings.get(key);
  }

  /// Their ids in the batch last inserted.
  int[] lastStringIds(int key) {
    return packer.stringIds(key);
  }

  /// Writes the rows that brought new keys to a table that had `sizeBefore`, and counts them.
  public static int firstRows(int[] ids, int count, int sizeBefore, int[] rows) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      rows[found] = row;
      found += ids[row] == sizeBefore + found ? 1 : 0;
    }
    return found;
  }

  /// A finder for one worker; many may run at once when inserting is over.
  public Finder finder(Memory memory) {
    KeyPacker own = new KeyPacker(types, strings, false, !nullApart, memory);
    return (keys, count, ids) -> {
      table.find(own.pack(keys, count), count, ids);
      if (nullApart && keys[0].mayHaveNulls()) {
        for (int row = 0; row < count; row++) {
          ids[row] = keys[0].isNull(row) ? nullId : ids[row];
        }
      }
    };
  }

  /// The size of a table that this many keys fill by half at most.
  static int bitsFor(int keys) {
    return Math.min(MAX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(keys) + 1);
  }

  static int grownBits(int bits) {
    if (bits == MAX_BITS) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A hash table cannot hold over 500 million keys");
    }
    return bits + 1;
  }
}
