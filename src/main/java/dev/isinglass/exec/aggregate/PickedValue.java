package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Keeps for each group the row that comes first in some order, and gives its first column.
final class PickedValue implements Accumulator.Mergeable {
  private static final long SLACK_BYTES = 1 << 20;

  private final SortKey[] order;
  private final Buffer rowOfGroup;
  private Vector[] picked;
  private Vector[] spare;
  private int groups;
  private long keptBytes;

  /// @param types those of the value, then of further columns that `order` refers to
  PickedValue(List<DataType> types, List<SortKey> order, Memory memory) {
    this.order = order.toArray(SortKey[]::new);
    this.rowOfGroup = memory.buffer();
    this.picked = Vector.allocate(types, memory);
    this.spare = Vector.allocate(types, memory);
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
    for (int i = 0; i < count; i++) {
      offer(args, i, groupOfRow[i]);
    }
    dropReplaced();
  }

  private void offer(Vector[] columns, int row, int group) {
    if (beats(columns, row, rowOfGroup.getInt(group))) {
      keep(columns, row, group);
    }
  }

  private boolean beats(Vector[] columns, int row, int held) {
    if (held < 0) {
      return true;
    }
    for (SortKey key : order) {
      Vector offered = columns[key.column()];
      Vector kept = picked[key.column()];
      boolean missing = offered.isNull(row);
      if (missing != kept.isNull(held)) {
        return missing == key.nullsFirst();
      }
      int comparison = missing ? 0 : Order.compare(offered, row, kept, held);
      if (comparison != 0) {
        return (comparison > 0) == key.descending();
      }
    }
    return false;
  }

  private void keep(Vector[] columns, int row, int group) {
    rowOfGroup.setInt(group, picked[0].size());
    for (int column = 0; column < picked.length; column++) {
      Copy.append(columns[column], row, 1, picked[column]);
    }
  }

  private void dropReplaced() {
    if (picked[0].size() <= 2L * groups + Batch.CAPACITY
        && bytes() <= 2 * keptBytes + SLACK_BYTES) {
      return;
    }
    Vector[] old = picked;
    picked = spare;
    spare = old;
    for (int group = 0; group < groups; group++) {
      int row = rowOfGroup.getInt(group);
      if (row >= 0) {
        keep(old, row, group);
      }
    }
    Arrays.stream(old).forEach(Vector::release);
    keptBytes = bytes();
  }

  private long bytes() {
    long bytes = 0;
    for (Vector column : picked) {
      bytes += column.byteSize();
    }
    return bytes;
  }

  /// The row, then whether there is one.
  @Override
  public List<DataType> stateTypes() {
    return Stream.concat(Arrays.stream(picked).map(Vector::type), Stream.of(DataType.BOOLEAN))
        .toList();
  }

  @Override
  public void export(int from, int count, Vector[] states) {
    int[] rows = rows(from, count);
    for (int column = 0; column < picked.length; column++) {
      Copy.gatherOrNull(picked[column], rows, count, states[column], new int[count]);
    }
    Vector seen = states[picked.length];
    seen.reset(count);
    for (int i = 0; i < count; i++) {
      seen.values().setByte(i, rows[i] >= 0 ? 1 : 0);
    }
  }

  @Override
  public void merge(Vector[] states, int[] groupOfRow, int count) {
    Buffer seen = states[picked.length].values();
    for (int i = 0; i < count; i++) {
      if (seen.getByte(i) != 0) {
        offer(states, i, groupOfRow[i]);
      }
    }
    dropReplaced();
  }

  @Override
  public void combine(int from, int into) {
    int offered = rowOfGroup.getInt(from);
    if (offered >= 0 && beats(picked, offered, rowOfGroup.getInt(into))) {
      rowOfGroup.setInt(into, offered);
    }
  }

  @Override
  public void clear(int from, int count) {
    rowOfGroup.fill(4L * from, 4L * count, -1);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    Copy.gatherOrNull(picked[0], rows(from, count), count, out, new int[count]);
    // The two zeros tie, and which of them was kept depends on the workers.
    Order.normalizeFloats(out, 0);
  }

  private int[] rows(int from, int count) {
    return rowOfGroup.segment().asSlice(4L * from, 4L * count).toArray(ValueLayout.JAVA_INT);
  }
}
