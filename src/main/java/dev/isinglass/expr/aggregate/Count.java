package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;

/// Counts rows.
final class Count extends WordStates {
  Count(Memory memory) {
    super(1, memory);
  }

  @Override
  public void add(Vector[] args, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      increase(groups[i], 1);
    }
  }

  @Override
  public void addToFirst(Vector[] args, int[] groups, int count) {
    increase(0, count);
  }

  @Override
  public void addByGroup(Vector[] args, int[] groups, int count, RowsByGroup arranged) {
    for (int group = 0; group < arranged.groups(); group++) {
      increase(group, arranged.start(group + 1) - arranged.start(group));
    }
  }

  @Override
  void merge(long at, long[] other) {
    increase(at, other[0]);
  }

  @Override
  void finish(long at, Vector out) {
    out.values().setLong(out.extend(1), state.getLong(at));
  }
}
