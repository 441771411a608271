package dev.isinglass.exec.hash;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Packs key columns into as few words as hold them, so that equal keys have equal words. Strings
/// and nested values enter as their ids. For one worker.
final class KeyPacker {
  /// Where some bits of a key lie.
  private record Place(int word, int shift) {}

  /// @param nullFlag absent for an id, since NULL has an id too
  private record Column(List<Place> parts, @Nullable Place nullFlag, @Nullable StringIds strings) {}

  private final List<Column> columns = new ArrayList<>();
  private final List<Integer> bitsUsed = new ArrayList<>();
  private final long[][] words;
  private final long[] scratch = new long[Batch.CAPACITY];
  private final int[][] stringIds;
  private final Vector encoded;

  /// @param strings a table for each key that is not of fixed width
  /// @param flagNulls false to leave NULLs to the caller
  KeyPacker(
      List<DataType> types,
      Map<Integer, StringTable> strings,
      boolean add,
      boolean flagNulls,
      Memory memory) {
    List<List<Place>> parts = types.stream().map(type -> places(type.layout())).toList();
    for (int key = 0; key < types.size(); key++) {
      StringTable table = strings.get(key);
      columns.add(
          table != null
              ? new Column(parts.get(key), null, new StringIds(table, add))
              : new Column(parts.get(key), flagNulls ? place(1) : null, null));
    }
    stringIds = new int[types.size()][];
    Arrays.setAll(stringIds, key -> new int[strings.containsKey(key) ? Batch.CAPACITY : 0]);
    words = new long[width() + 1][Batch.CAPACITY];
    encoded = new Vector(DataType.VARBINARY, memory);
  }

  int width() {
    return bitsUsed.size();
  }

  /// The words of a batch's keys, followed by one array of scratch.
  long[][] pack(Vector[] keys, int count) {
    for (int key = 0; key < keys.length; key++) {
      Column column = columns.get(key);
      for (int level = 0; level < column.parts().size(); level++) {
        Place place = column.parts().get(level);
        long[] values = place.shift() == 0 ? words[place.word()] : scratch;
        if (column.strings() == null) {
          load(keys[key], level, count, values);
        } else {
          loadIds(keys[key], column.strings(), stringIds[key], count, values);
        }
        if (place.shift() != 0) {
          merge(values, place, count);
        }
      }
    }
    for (int key = 0; key < keys.length; key++) {
      Place flag = columns.get(key).nullFlag();
      if (flag != null) {
        flagNulls(keys[key], flag, count);
      }
    }
    return words;
  }

  /// The ids of one key's strings in the last batch.
  int[] stringIds(int key) {
    return stringIds[key];
  }

  private void loadIds(Vector key, StringIds strings, int[] ids, int count, long[] values) {
    strings.map(Order.keyBytes(key, encoded), 0, count, ids);
    for (int i = 0; i < count; i++) {
      values[i] = ids[i] + 1L; // 0 is a string that the table lacks.
    }
  }

  private static void load(Vector key, int level, int count, long[] values) {
    Order.words(key, level, 0, count, values);
    if (key.mayHaveNulls()) {
      Buffer present = key.validity();
      for (int i = 0; i < count; i++) {
        values[i] &= present.getBit(i) ? -1L : 0L;
      }
    }
  }

  private void merge(long[] values, Place place, int count) {
    long[] word = words[place.word()];
    int shift = place.shift();
    for (int i = 0; i < count; i++) {
      word[i] |= values[i] << shift;
    }
  }

  private void flagNulls(Vector key, Place flag, int count) {
    long[] word = words[flag.word()];
    if (flag.shift() == 0) {
      Arrays.fill(word, 0, count, 0);
    }
    if (key.mayHaveNulls()) {
      for (int i = 0; i < count; i++) {
        word[i] |= (key.isNull(i) ? 1L : 0L) << flag.shift();
      }
    }
  }

  private List<Place> places(Layout layout) {
    return switch (layout) {
      case BYTE -> List.of(place(8));
      case BYTES -> List.of(place(KeyTable.MAX_BITS));
      case INT32, FLOAT32 -> List.of(place(32));
      case INT64, FLOAT64 -> List.of(place(64));
      case INT128 -> List.of(place(64), place(64));
    };
  }

  /// The first word with room, or a new one.
  private Place place(int bits) {
    for (int word = 0; word < bitsUsed.size(); word++) {
      int used = bitsUsed.get(word);
      if (used + bits <= 64) {
        bitsUsed.set(word, used + bits);
        return new Place(word, used);
      }
    }
    bitsUsed.add(bits);
    return new Place(bitsUsed.size() - 1, 0);
  }
}
