package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.expr.aggregate.GatheredRows;
import dev.isinglass.expr.nested.OrderedBytes;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/// An aggregate that needs all of a group's values at once. It keeps every row, and sorts them by
/// group when sealed. If only the values matter, and not the order in which they came, equal rows
/// are merged and counted on the way, so that few distinct values take little memory.
final class Gathering implements Accumulator {
  private static final int FIRST_MERGE_ROWS = 1 << 17;

  /// With room for the sort and for growing.
  private static final int BYTES_PER_SORTED_ROW = 64;

  private final BiConsumer<GatheredRows, Vector> appendResult;
  private final List<SortKey> order;
  private final Memory memory;
  private final List<DataType> rowTypes;
  private final boolean mergesEqualRows;
  private final Vector groupColumn;
  private final int groupIndex;
  private final Buffer ends;
  private Buffer sorted;
  private RowBuffer rows;
  private int groups;

  /// For each of the first `merged` rows, how many it stands for.
  private Buffer counts;

  private int merged;
  private boolean mergingPays = true;

  /// @param types those of the arguments, then of further columns that `order` refers to
  Gathering(
      BiConsumer<GatheredRows, Vector> appendResult,
      List<DataType> types,
      List<SortKey> order,
      boolean mergesEqualRows,
      Memory memory) {
    this.mergesEqualRows = mergesEqualRows;
    this.counts = memory.buffer();
    this.appendResult = appendResult;
    this.groupIndex = types.size();
    this.order =
        Stream.concat(Stream.of(new SortKey(groupIndex, false, false)), order.stream()).toList();
    this.memory = memory;
    this.rowTypes = Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList();
    this.rows = new RowBuffer(rowTypes, true, memory);
    this.groupColumn = new Vector(DataType.INTEGER, memory);
    this.ends = memory.buffer();
    this.sorted = memory.buffer();
  }

  @Override
  public void grow(int wanted) {
    groups = Math.max(groups, wanted);
  }

  @Override
  public void add(Vector[] args, int[] groupOfRow, int count) {
    groupColumn.reset(count);
    MemorySegment.copy(
        groupOfRow, 0, groupColumn.values().segment(), ValueLayout.JAVA_INT, 0, count);
    Vector[] columns = Arrays.copyOf(args, groupIndex + 1);
    columns[groupIndex] = groupColumn;
    rows.append(Batch.of(count, columns));
    if (mergesEqualRows
        && rows.size() >= Math.max(FIRST_MERGE_ROWS, 2L * merged)
        && (mergingPays
            || rows.byteSize() + (long) BYTES_PER_SORTED_ROW * rows.size() > memory.headroom())) {
      mergeEqualRows();
    }
  }

  private void mergeEqualRows() {
    sort(Workers.INLINE);
    Buffer totals = memory.buffer();
    int kept = 0;
    for (int place = 0; place < rows.size(); place++) {
      int row = sorted.getInt(place);
      if (kept == 0 || !areEqual(sorted.getInt(kept - 1), row)) {
        totals.ensure(8L * (kept + 1)).setLong(kept, 0);
        sorted.setInt(kept++, row);
      }
      totals.setLong(kept - 1, totals.getLong(kept - 1) + countOf(row));
    }
    mergingPays = kept <= rows.size() / 4 + merged;
    RowBuffer distinct = new RowBuffer(rowTypes, true, memory);
    try (Memory scratch = memory.child()) {
      SelectedBatch chosen = new SelectedBatch(scratch);
      for (int from = 0; from < kept; from += Batch.CAPACITY) {
        int count = Math.min(Batch.CAPACITY, kept - from);
        int[] picks = sorted.segment().asSlice(4L * from, 4L * count).toArray(ValueLayout.JAVA_INT);
        distinct.append(chosen.select(rows, picks, count));
      }
    }
    sorted.free();
    rows.close();
    counts.free();
    rows = distinct;
    counts = totals;
    merged = kept;
  }

  private boolean areEqual(int one, int other) {
    for (int index = 0; index <= groupIndex; index++) {
      Vector column = rows.column(index);
      if (column.isNull(one) != column.isNull(other)
          || (!column.isNull(one) && Order.compare(column, one, column, other) != 0)) {
        return false;
      }
    }
    return true;
  }

  private long countOf(int row) {
    return row < merged ? counts.getLong(row) : 1;
  }

  private void sort(Workers workers) {
    sorted.free();
    try (Memory scratch = memory.child()) {
      Vector[] columns = new Vector[groupIndex + 1];
      Arrays.setAll(columns, rows::column);
      for (SortKey key : order) {
        if (columns[key.column()].type().kind().isNested()) {
          columns[key.column()] = OrderedBytes.of(columns[key.column()], scratch);
        }
      }
      sorted = Sorting.permutation(Batch.of(rows.size(), columns), order, workers, memory);
    }
  }

  /// Sorts the rows, after the last has come and before the first [#finish].
  void seal(Workers workers) {
    sort(workers);
    ends.reset(4L * (groups + 1)).fill(0, 4L * (groups + 1), 0);
    Buffer groupOfRow = rows.column(groupIndex).values();
    for (int row = 0; row < rows.size(); row++) {
      long next = groupOfRow.getInt(row) + 1L;
      ends.setInt(next, ends.getInt(next) + 1);
    }
    for (long group = 1; group <= groups; group++) {
      ends.setInt(group, ends.getInt(group) + ends.getInt(group - 1));
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.clear();
    for (int group = from; group < from + count; group++) {
      int start = ends.getInt(group);
      int size = ends.getInt(group + 1L) - start;
      if (size == 0) {
        out.appendNull();
      } else {
        appendResult.accept(new Group(start, size), out);
      }
    }
  }

  private final class Group implements GatheredRows {
    private final int start;
    private final int size;

    Group(int start, int size) {
      this.start = start;
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public Vector argument(int index) {
      return rows.column(index);
    }

    @Override
    public int row(int place) {
      return sorted.getInt((long) start + place);
    }

    @Override
    public long count(int place) {
      return countOf(row(place));
    }
  }
}
