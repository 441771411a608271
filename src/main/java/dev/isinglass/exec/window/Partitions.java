package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.expr.function.RowOrder;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import java.util.List;

/// Sorted rows, with the places where partitions and groups of peers begin. Rows, groups and
/// partitions are numbered from 0 across all that is held. Only complete partitions may be asked
/// about. If no call looks at peers, each partition is one group.
final class Partitions {
  private static final byte PEER = 0;
  private static final byte NEW_GROUP = 1;
  private static final byte NEW_PARTITION = 2;

  private final Window node;
  private final Memory parent;
  private final Memory memory;
  private final RowBuffer rows;
  private final Buffer groupOfRow;
  private final Buffer firstRowOfGroup;
  private final Buffer partitionOfGroup;
  private final Buffer firstGroupOfPartition;
  private final List<SortKey> peerKeys;
  private int groups;
  private int partitions;
  private int completeRows;

  Partitions(Window node, Memory parent) {
    this.node = node;
    this.peerKeys =
        node.calls().stream().anyMatch(Partitions::needsPeers) ? node.order() : List.of();
    this.parent = parent;
    this.memory = parent.child();
    this.rows = new RowBuffer(types(), true, memory);
    this.groupOfRow = memory.buffer();
    this.firstRowOfGroup = memory.buffer(0);
    this.partitionOfGroup = memory.buffer();
    this.firstGroupOfPartition = memory.buffer(0);
  }

  void append(Batch batch) {
    append(batch, 0, batch.size());
  }

  /// Completes the last partition.
  void endInput() {
    firstRowOfGroup.setInt(groups, rows.size());
    firstGroupOfPartition.setInt(partitions, groups);
    completeRows = rows.size();
  }

  /// Frees the complete partitions, and returns what is left.
  Partitions handOverIncomplete() {
    Partitions rest = new Partitions(node, parent);
    rest.append(rows, completeRows, rows.size() - completeRows);
    memory.close();
    return rest;
  }

  RowBuffer rows() {
    return rows;
  }

  List<DataType> types() {
    return node.input().schema().types();
  }

  List<SortKey> order() {
    return node.order();
  }

  /// A scope that lasts as long as these rows.
  Memory memory() {
    return memory;
  }

  /// How many of the first rows make up whole partitions.
  int completeRows() {
    return completeRows;
  }

  int group(int row) {
    return groupOfRow.getInt(row);
  }

  /// Also takes the group after a partition's last.
  int firstRow(int group) {
    return firstRowOfGroup.getInt(group);
  }

  int partition(int row) {
    return partitionOfGroup.getInt(group(row));
  }

  /// Also takes the partition after the last complete one.
  int firstGroup(int partition) {
    return firstGroupOfPartition.getInt(partition);
  }

  /// The first row of a row's partition.
  int start(int row) {
    return firstRow(firstGroup(partition(row)));
  }

  /// The row after the last of a row's partition.
  int end(int row) {
    return firstRow(firstGroup(partition(row) + 1));
  }

  private void append(Batch batch, int from, int count) {
    int first = rows.size();
    rows.append(batch, from, count);
    byte[] changes = new byte[count];
    for (SortKey key : peerKeys) {
      mark(rows.column(key.column()), first, NEW_GROUP, changes);
    }
    for (int column : node.partition()) {
      mark(rows.column(column), first, NEW_PARTITION, changes);
    }
    groupOfRow.ensure(4L * rows.size());
    firstRowOfGroup.ensure(4L * (groups + count));
    partitionOfGroup.ensure(4L * (groups + count));
    firstGroupOfPartition.ensure(4L * (partitions + count));
    for (int row = first; row < rows.size(); row++) {
      byte change = row == 0 ? NEW_PARTITION : changes[row - first];
      if (change == NEW_PARTITION) {
        firstGroupOfPartition.setInt(partitions++, groups);
        completeRows = row;
      }
      if (change != PEER) {
        firstRowOfGroup.setInt(groups, row);
        partitionOfGroup.setInt(groups++, partitions - 1);
      }
      groupOfRow.setInt(row, groups - 1);
    }
  }

  private static boolean needsPeers(WindowCall call) {
    return switch (call) {
      case WindowCall.Aggregated aggregated -> needsPeers(aggregated.frame());
      case WindowCall.Positional positional ->
          switch (positional.function()) {
            case ROW_NUMBER, NTILE, LAG, LEAD -> false;
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> needsPeers(positional.frame());
          };
    };
  }

  private static boolean needsPeers(WindowCall.Frame frame) {
    return frame.unit() != WindowCall.Unit.ROWS
        || frame.exclusion() != WindowCall.Exclusion.NO_OTHERS;
  }

  /// Notes `change` for each row from `first` on whose key differs from that of the row before.
  private static void mark(Vector key, int first, byte change, byte[] changes) {
    Buffer values = key.values();
    // Equal bits are equal values, and save the comparison; only strings without codes have none.
    int width = key.layout().isFixed() || key.dictionary() != null ? key.layout().width() : 0;
    boolean plain = !key.mayHaveNulls();
    boolean integers = plain && (key.layout() == Layout.INT32 || key.layout() == Layout.INT64);
    for (int row = Math.max(first, 1); row < key.size(); row++) {
      boolean sameBits =
          width == 8
              ? values.getLong(row) == values.getLong(row - 1)
              : width == 4 && values.getInt(row) == values.getInt(row - 1);
      if (!(plain && sameBits) && (integers || !RowOrder.same(key, row - 1, key, row))) {
        changes[row - first] = change;
      }
    }
  }
}
