package dev.isinglass.exec.hash;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;
import java.util.Arrays;

/// One worker's way from strings to their ids in a [StringTable]. A dictionary's entry is looked up
/// once, when a row first uses it.
public final class StringIds {
  private static final int UNSEEN = -2;

  private final StringTable table;
  private final boolean add;
  private int[] idOfCode = new int[0];
  private long[] hashes = new long[0];
  private int[] wanted = new int[0];
  private long dictionaryIdentity;

  /// @param add whether unknown strings join the table; if not, they get -1, and many threads may
  ///     share the table
  public StringIds(StringTable table, boolean add) {
    this.table = table;
    this.add = add;
  }

  /// Writes the ids of `count` rows to the start of `ids`.
  public void map(Vector strings, int from, int count, int[] ids) {
    if (hashes.length < count) {
      hashes = new long[count];
      wanted = new int[count];
    }
    Vector dictionary = strings.dictionary();
    if (dictionary == null || !remember(dictionary)) {
      for (int i = 0; i < count; i++) {
        wanted[i] = from + i;
      }
      table.ids(strings, wanted, count, add, hashes, ids);
    } else if (!lookUp(strings, from, count, ids)) {
      learn(strings, dictionary, from, count, ids);
      lookUp(strings, from, count, ids);
    }
  }

  /// False if some row's id is not known yet.
  private boolean lookUp(Vector strings, int from, int count, int[] ids) {
    Buffer codes = strings.values();
    int[] known = idOfCode;
    int least = 0;
    for (int i = 0; i < count; i++) {
      ids[i] = known[codes.getInt(from + i)];
    }
    if (strings.mayHaveNulls()) {
      int ofNull = add && !table.hasNull() ? UNSEEN : table.nullId(false);
      for (int i = 0; i < count; i++) {
        ids[i] = strings.isNull(from + i) ? ofNull : ids[i];
      }
    }
    for (int i = 0; i < count; i++) {
      least |= ids[i] + 1;
    }
    return least >= 0;
  }

  /// Looks up together the entries that `ids` lacks, in order of first appearance.
  private void learn(Vector strings, Vector dictionary, int from, int count, int[] ids) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (ids[i] == UNSEEN) {
        int code = strings.values().getInt(from + i);
        if (strings.isNull(from + i)) {
          settle(dictionary, found, ids);
          found = 0;
          table.nullId(add);
        } else if (idOfCode[code] == UNSEEN) {
          idOfCode[code] = -1;
          wanted[found++] = code;
        }
      }
    }
    settle(dictionary, found, ids);
  }

  private void settle(Vector dictionary, int count, int[] scratch) {
    table.ids(dictionary, wanted, count, add, hashes, scratch);
    for (int i = 0; i < count; i++) {
      idOfCode[wanted[i]] = scratch[i];
    }
  }

  private boolean remember(Vector dictionary) {
    if (dictionary.size() > 1 << 20) {
      return false;
    }
    if (dictionary.identity() != dictionaryIdentity) {
      dictionaryIdentity = dictionary.identity();
      if (idOfCode.length < dictionary.size()) {
        idOfCode = new int[dictionary.size()];
      }
      Arrays.fill(idOfCode, 0, dictionary.size(), UNSEEN);
    }
    return true;
  }
}
