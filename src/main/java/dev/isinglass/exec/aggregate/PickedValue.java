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
import org.jspecify.annotations.Nullable;

/// Keeps for each group the row that comes first in some order, and gives its first column.
///
/// One word of the first sort key settles most rows. Those that win are copied once for a batch.
final class PickedValue implements Accumulator.Mergeable {
  private static final long SLACK_BYTES = 1 << 20;
  private static final int NONE = -1;

  private final SortKey[] order;

  /// A row of `picked`, or `NONE`, or while a batch is taken a [#pending] row of that.
  private final Buffer rowOfGroup;

  /// The word of each group's row. A row with a lesser one comes first.
  private final Buffer bars;

  private final long[] words = new long[Batch.CAPACITY];
  private final int[] winners = new int[Batch.CAPACITY];
  private Vector[] picked;
  private Vector[] spare;
  private int groups;
  private long keptBytes;

  /// @param types those of the value, then of further columns that `order` refers to
  PickedValue(List<DataType> types, List<SortKey> order, Memory memory) {
    this.order = order.toArray(SortKey[]::new);
    this.rowOfGroup = memory.buffer();
    this.bars = memory.buffer();
    this.picked = Vector.allocate(types, memory);
    this.spare = Vector.allocate(types, memory);
  }

  @Override
  public void grow(int wanted) {
    if (wanted > groups) {
      rowOfGroup.ensure(4L * wanted).fill(4L * groups, 4L * (wanted - groups), NONE);
      bars.ensure(8L * wanted);
      groups = wanted;
    }
  }

  @Override
  public void add(Vector[] args, int[] groupOfRow, int count) {
    offer(args, null, groupOfRow, count);
  }

  /// @param seen which rows count, or null if all do
  private void offer(Vector[] columns, @Nullable Buffer seen, int[] groupOfRow, int count) {
    loadWords(columns[order[0].column()], count);
    int found = 0;
    for (int row = 0; row < count; row++) {
      int group = groupOfRow[row];
      if ((seen == null || seen.getByte(row) != 0) && wins(columns, row, group)) {
        rowOfGroup.setInt(group, pending(row));
        bars.setLong(group, words[row]);
        winners[found++] = row;
      }
    }
    int kept = 0;
    for (int i = 0; i < found; i++) {
      int row = winners[i];
      if (rowOfGroup.getInt(groupOfRow[row]) == pending(row)) {
        rowOfGroup.setInt(groupOfRow[row], picked[0].size() + kept);
        winners[kept++] = row;
      }
    }
    for (int column = 0; column < picked.length && kept > 0; column++) {
      Copy.append(columns[column], winners, 0, kept, picked[column]);
    }
    dropReplaced();
  }

  /// Turns a row of the batch under way into its entry in `rowOfGroup`, and back.
  private static int pending(int row) {
    return NONE - 1 - row;
  }

  private void loadWords(Vector key, int count) {
    if (key.type().kind().isNested()) {
      return; // All stay zero, and so tie.
    }
    Order.words(key, 0, 0, count, words);
    long flip = order[0].descending() ? Long.MAX_VALUE : Long.MIN_VALUE;
    long ofNull = order[0].nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int row = 0; row < count; row++) {
      words[row] = key.isNull(row) ? ofNull : words[row] ^ flip;
    }
  }

  private boolean wins(Vector[] columns, int row, int group) {
    int held = rowOfGroup.getInt(group);
    long bar = bars.getLong(group);
    if (held == NONE || words[row] != bar) {
      return held == NONE || words[row] < bar;
    }
    return held < 0
        ? beats(columns, row, columns, pending(held))
        : beats(columns, row, picked, held);
  }

  private boolean beats(Vector[] columns, int row, Vector[] others, int held) {
    for (SortKey key : order) {
      Vector offered = columns[key.column()];
      Vector kept = others[key.column()];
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

  private void dropReplaced() {
    if (picked[0].size() <= 2L * groups + Batch.CAPACITY
        && bytes() <= 2 * keptBytes + SLACK_BYTES) {
      return;
    }
    Vector[] old = picked;
    picked = spare;
    spare = old;
    for (int group = 0; group < groups; ) {
      int kept = 0;
      for (; group < groups && kept < winners.length; group++) {
        int row = rowOfGroup.getInt(group);
        if (row != NONE) {
          rowOfGroup.setInt(group, picked[0].size() + kept);
          winners[kept++] = row;
        }
      }
      for (int column = 0; column < picked.length; column++) {
        Copy.append(old[column], winners, 0, kept, picked[column]);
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
    offer(states, states[picked.length].values(), groupOfRow, count);
  }

  @Override
  public void combine(int from, int into) {
    int offered = rowOfGroup.getInt(from);
    int held = rowOfGroup.getInt(into);
    if (offered != NONE && (held == NONE || beats(picked, offered, picked, held))) {
      rowOfGroup.setInt(into, offered);
      bars.setLong(into, bars.getLong(from));
    }
  }

  @Override
  public void clear(int from, int count) {
    rowOfGroup.fill(4L * from, 4L * count, NONE);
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
