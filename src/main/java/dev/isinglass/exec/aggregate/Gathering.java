package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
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
/// group when sealed.
final class Gathering implements Accumulator {
  private final BiConsumer<GatheredRows, Vector> appendResult;
  private final List<SortKey> order;
  private final Memory memory;
  private final RowBuffer rows;
  private final Vector groupColumn;
  private final int groupIndex;
  private final Buffer ends;
  private Buffer sorted;
  private int groups;

  /// @param types those of the arguments, then of further columns that `order` refers to
  Gathering(
      BiConsumer<GatheredRows, Vector> appendResult,
      List<DataType> types,
      List<SortKey> order,
      Memory memory) {
    this.appendResult = appendResult;
    this.groupIndex = types.size();
    this.order =
        Stream.concat(Stream.of(new SortKey(groupIndex, false, false)), order.stream()).toList();
    this.memory = memory;
    this.rows =
        new RowBuffer(
            Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList(), true, memory);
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
  }

  /// Sorts the rows, after the last has come and before the first [#finish].
  void seal(Workers workers) {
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
  }
}
