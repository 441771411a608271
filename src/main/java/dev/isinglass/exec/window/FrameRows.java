package dev.isinglass.exec.window;

import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall.Bound;
import dev.isinglass.plan.physical.WindowCall.Exclusion;
import dev.isinglass.plan.physical.WindowCall.Frame;
import dev.isinglass.plan.physical.WindowCall.Unit;

/// One row's frame, as ascending ranges of rows that are not empty. An exclusion cuts a frame into
/// as many as three.
final class FrameRows {
  private final Frame frame;
  private final Partitions held;
  private final int[] edges = new int[6];
  private int ranges;

  /// The groups that the last searches for a start and for an end found.
  private final int[] found = new int[2];

  /// The rows and the groups of the last row's partition.
  private int startRow;

  private int endRow;
  private int firstGroup;
  private int endGroup;

  FrameRows(Frame frame, Partitions held) {
    this.frame = frame;
    this.held = held;
  }

  /// Whether every frame runs from the start of its partition without a gap.
  boolean isPrefix() {
    return frame.exclusion() == Exclusion.NO_OTHERS && frame.start() instanceof Bound.Unbounded;
  }

  /// Whether every frame is its whole partition.
  boolean isPartition() {
    return frame.isPartition(!held.order().isEmpty());
  }

  /// Moves to a row's frame, and says whether it differs from the one before.
  boolean moveTo(int row) {
    if (row < startRow || row >= endRow) {
      firstGroup = held.firstGroup(held.partition(row));
      endGroup = held.firstGroup(held.partition(row) + 1);
      startRow = held.firstRow(firstGroup);
      endRow = held.firstRow(endGroup);
    }
    int start = edge(frame.start(), row, 0);
    int end = edge(frame.end(), row, 1);
    boolean same =
        frame.exclusion() == Exclusion.NO_OTHERS
            && ranges == 1
            && start == edges[0]
            && end == edges[1];
    ranges = 0;
    if (frame.exclusion() == Exclusion.NO_OTHERS) {
      add(start, end);
      return !same;
    }
    boolean peers = frame.exclusion() != Exclusion.CURRENT_ROW;
    add(start, Math.min(end, peers ? held.firstRow(held.group(row)) : row));
    if (frame.exclusion() == Exclusion.TIES) {
      add(Math.max(start, row), Math.min(end, row + 1));
    }
    add(Math.max(start, peers ? held.firstRow(held.group(row) + 1) : row + 1), end);
    return true;
  }

  /// The first row of the partition that the frame is in.
  int partitionStart() {
    return startRow;
  }

  int partitionSize() {
    return endRow - startRow;
  }

  int ranges() {
    return ranges;
  }

  int start(int range) {
    return edges[2 * range];
  }

  int end(int range) {
    return edges[2 * range + 1];
  }

  int size() {
    int size = 0;
    for (int range = 0; range < ranges; range++) {
      size += end(range) - start(range);
    }
    return size;
  }

  private void add(int start, int end) {
    if (start < end) {
      edges[2 * ranges] = start;
      edges[2 * ranges + 1] = end;
      ranges++;
    }
  }

  /// @param past 0 for the first row that a bound names, 1 for the row after the last
  private int edge(Bound bound, int row, int past) {
    if (bound instanceof Bound.Offset(long distance)) {
      long steps = (long) Math.clamp(distance, Integer.MIN_VALUE, Integer.MAX_VALUE) + past;
      return frame.unit() == Unit.ROWS
          ? Math.clamp(row + steps, startRow, endRow)
          : held.firstRow(Math.clamp(held.group(row) + steps, firstGroup, endGroup));
    }
    if (bound instanceof Bound.Reaching(int column)) {
      Vector reached = held.rows().column(column);
      return held.firstRow(
          reached.isNull(row) ? held.group(row) + past : search(reached, row, past));
    }
    return past == 0 ? startRow : endRow;
  }

  /// The first group whose key is at the row's bound or beyond it; with `past`, beyond it.
  private int search(Vector bounds, int row, int past) {
    SortKey order = held.order().getFirst();
    Vector keys = held.rows().column(order.column());
    int low = firstGroup;
    int high = endGroup;
    for (int probe = 0; low < high; probe++) {
      // Frames move slowly, so the first probes are around the last answer.
      int middle =
          probe < 4 ? Math.clamp(found[past] - 1L + probe, low, high - 1) : (low + high) >>> 1;
      int other = held.firstRow(middle);
      int side =
          keys.isNull(other)
              ? (order.nullsFirst() ? -1 : 1)
              : Integer.signum(Order.compare(keys, other, bounds, row))
                  * (order.descending() ? -1 : 1);
      if (side < past) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    found[past] = low;
    return low;
  }
}
