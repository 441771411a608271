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
    boolean allArePeers = held.order().isEmpty() && frame.unit() != Unit.ROWS;
    return isPrefix()
        && (frame.end() instanceof Bound.Unbounded
            || (allArePeers && frame.end().equals(new Bound.Offset(0))));
  }

  /// Moves to a row's frame, and says whether it differs from the one before.
  boolean moveTo(int row) {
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
    int partition = held.partition(row);
    int first = held.firstGroup(partition);
    int last = held.firstGroup(partition + 1);
    if (bound instanceof Bound.Offset(long distance)) {
      long steps = (long) Math.clamp(distance, Integer.MIN_VALUE, Integer.MAX_VALUE) + past;
      return frame.unit() == Unit.ROWS
          ? Math.clamp(row + steps, held.firstRow(first), held.firstRow(last))
          : held.firstRow(Math.clamp(held.group(row) + steps, first, last));
    }
    if (bound instanceof Bound.Reaching(int column)) {
      Vector reached = held.rows().column(column);
      return held.firstRow(
          reached.isNull(row) ? held.group(row) + past : search(reached, row, past, first, last));
    }
    return held.firstRow(past == 0 ? first : last);
  }

  /// The first group whose key is at the row's bound or beyond it; with `past`, beyond it.
  private int search(Vector bounds, int row, int past, int first, int last) {
    SortKey order = held.order().getFirst();
    Vector keys = held.rows().column(order.column());
    int low = first;
    int high = last;
    while (low < high) {
      int middle = (low + high) >>> 1;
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
    return low;
  }
}
