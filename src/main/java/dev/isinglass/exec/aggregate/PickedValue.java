package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import java.lang.foreign.ValueLayout;
import java.util.List;

/// Keeps one value for each group, of any type: the least, the greatest or the first.
final class PickedValue implements Accumulator.Mergeable {
  private final int direction;
  private final Buffer rowOfGroup;
  private Vector picked;
  private Vector spare;
  private int groups;

  /// @param direction 1 for the greatest, -1 for the least, 0 for the first
  PickedValue(DataType type, int direction, Memory memory) {
    this.direction = direction;
    this.rowOfGroup = memory.buffer();
    this.picked = new Vector(type, memory);
    this.spare = new Vector(type, memory);
  }

  @Override
  public void grow(int wanted) {
    if (wanted > groups) {
      rowOfGroup.ensure(4L * wanted).fill(4L * groups, 4L * (wanted - groups), -1);
      groups = wanted;
    }
  }

  @Override
  public void add(Vector[] args, int[] groupOfRow, int count) {
    Vector values = args[0];
    for (int i = 0; i < count; i++) {
      int held = rowOfGroup.getInt(groupOfRow[i]);
      if (!values.isNull(i)
          && (held < 0
              || (direction != 0 && Order.compare(values, i, picked, held) * direction > 0))) {
        rowOfGroup.setInt(groupOfRow[i], picked.size());
        Copy.append(values, i, 1, picked);
      }
    }
    if (picked.size() > 2 * groups + Batch.CAPACITY) {
      dropReplaced();
    }
  }

  private void dropReplaced() {
    Vector old = picked;
    picked = spare;
    spare = old;
    for (int group = 0; group < groups; group++) {
      int row = rowOfGroup.getInt(group);
      if (row >= 0) {
        rowOfGroup.setInt(group, picked.size());
        Copy.append(old, row, 1, picked);
      }
    }
    old.release();
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(picked.type());
  }

  @Override
  public void export(int from, int count, Vector[] states) {
    finish(from, count, states[0]);
  }

  @Override
  public void merge(Vector[] states, int[] groupOfRow, int count) {
    add(states, groupOfRow, count);
  }

  @Override
  public void combine(int from, int into) {
    int offered = rowOfGroup.getInt(from);
    int held = rowOfGroup.getInt(into);
    if (offered >= 0
        && (held < 0
            || (direction != 0 && Order.compare(picked, offered, picked, held) * direction > 0))) {
      rowOfGroup.setInt(into, offered);
    }
  }

  @Override
  public void clear(int from, int count) {
    rowOfGroup.fill(4L * from, 4L * count, -1);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    int[] rows = rowOfGroup.segment().asSlice(4L * from, 4L * count).toArray(ValueLayout.JAVA_INT);
    Copy.gatherOrNull(picked, rows, count, out, new int[count]);
  }
}
