package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Batch;
import java.util.Arrays;

/// A batch's rows in order of their groups, where those are few. Row by row, each addition to a
/// group's state would wait for the last; this way, all of a group's are made in registers.
public final class RowsByGroup {
  public static final int MOST_GROUPS = 32;

  private final int[] rows = new int[Batch.CAPACITY];
  private final int[] starts = new int[MOST_GROUPS + 2];
  private int groups;

  /// A counting sort, which keeps the order within a group.
  public void arrange(int[] groupOfRow, int count, int groupCount) {
    groups = groupCount;
    Arrays.fill(starts, 0);
    for (int row = 0; row < count; row++) {
      starts[groupOfRow[row] + 2]++;
    }
    for (int group = 0; group < groups; group++) {
      starts[group + 2] += starts[group + 1];
    }
    for (int row = 0; row < count; row++) {
      rows[starts[groupOfRow[row] + 1]++] = row;
    }
  }

  int groups() {
    return groups;
  }

  int[] rows() {
    return rows;
  }

  /// Where in [#rows] a group's start, and those of the one before it end.
  int start(int group) {
    return starts[group];
  }
}
