package dev.isinglass.exec.index;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import java.util.Arrays;

/// For each left row of a chunk, the entries of the right tree that hold all its matches. Rows that
/// lie near each other share a list.
final class Shortlists {
  /// A list of up to this many points is kept as points, in the order of their rows.
  private static final int SPELT_OUT = 128;

  private final BoxTree right;

  /// For each row, where its list starts and the position of its point.
  private final Buffer rows;

  /// Each list's length, negated unless it is spelt out, and then its entries.
  private final Buffer lists;

  private long[] sorting = new long[SPELT_OUT];
  private int end = 1;

  /// Every row starts with the empty list.
  Shortlists(BoxTree right, int count, Memory memory) {
    this.right = right;
    this.rows = memory.buffer(8L * count);
    this.lists = memory.buffer(4);
    rows.fill(0, 8L * count, 0);
    lists.setInt(0, 0);
  }

  long bytes() {
    return 4L * end;
  }

  /// Stores a list of entries that do not overlap, and returns its start.
  ///
  /// @param brief whether to save memory rather than time
  int add(int[] entries, int count, boolean brief) {
    long points = 0;
    for (int index = 0; index < count; index++) {
      points += right.size(entries[index]);
    }
    boolean speltOut = points == count || (points <= SPELT_OUT && !brief);
    int start = end;
    int length = speltOut ? (int) points : count;
    lists.ensure(4L * (start + 1L + length)).setInt(end++, speltOut ? length : -length);
    if (!speltOut) {
      for (int index = 0; index < count; index++) {
        lists.setInt(end++, entries[index]);
      }
      return start;
    }
    if (sorting.length < length) {
      sorting = new long[length];
    }
    for (int index = 0, at = 0; index < count; index++) {
      for (int point = right.from(entries[index]), to = right.to(entries[index]);
          point < to;
          point++) {
        sorting[at++] = (long) right.points().row(point) << 32 | point;
      }
    }
    Arrays.sort(sorting, 0, length);
    for (int index = 0; index < length; index++) {
      lists.setInt(end++, (int) sorting[index]);
    }
    return start;
  }

  void assign(int row, int point, int list) {
    rows.setInt(2L * row, list);
    rows.setInt(2L * row + 1, point);
  }

  int listOf(int row) {
    return rows.getInt(2L * row);
  }

  /// Where the row is among the left points, if its list is not empty.
  int pointOf(int row) {
    return rows.getInt(2L * row + 1);
  }

  /// Whether the list's entries are all points, in the order of their rows.
  boolean isSpeltOut(int list) {
    return lists.getInt(list) >= 0;
  }

  int length(int list) {
    return Math.abs(lists.getInt(list));
  }

  int entry(int list, int index) {
    return lists.getInt(list + 1L + index);
  }
}
