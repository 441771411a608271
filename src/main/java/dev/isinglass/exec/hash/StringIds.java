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
  private long dictionaryIdentity;

  /// @param add whether unknown strings join the table; if not, they get -1, and many threads may
  ///     share the table
  public StringIds(StringTable table, boolean add) {
    this.table = table;
    this.add = add;
  }

  /// Writes the ids of `count` rows to the start of `ids`.
  public void map(Vector strings, int from, int count, int[] ids) {
    Vector dictionary = strings.dictionary();
    if (dictionary == null || !remember(dictionary)) {
      if (hashes.length < count) {
        hashes = new long[count];
      }
      table.ids(strings, from, count, add, hashes, ids);
      return;
    }
    Buffer codes = strings.values();
    int[] known = idOfCode;
    for (int i = 0; i < count; i++) {
      if (strings.isNull(from + i)) {
        ids[i] = table.nullId(add);
        continue;
      }
      int code = codes.getInt(from + i);
      int id = known[code];
      if (id == UNSEEN) {
        id = table.id(dictionary, code, add);
        known[code] = id;
      }
      ids[i] = id;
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
