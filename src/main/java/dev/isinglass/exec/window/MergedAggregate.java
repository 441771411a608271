package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.aggregate.Accumulation;
import dev.isinglass.exec.aggregate.DistinctRows;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// An aggregate over moving frames, by merging states. Each row has a state. For frames that start
/// with their partition these become running totals; for all others they are the leaves of a tree,
/// from which a frame takes O(log n) nodes. Nothing is ever subtracted, so one infinity or one huge
/// value cannot spoil the frames that follow it. Each partition has a tree of its own, so that the
/// rounding of floats does not depend on which partitions are held together.
final class MergedAggregate implements WindowFunction {
  private static final int FAN_OUT = 4;

  private final FrameRows frame;
  private final Accumulator.Mergeable states;
  private final int leaves;

  /// The states are the leaves, the further levels of each tree, and from here on one batch's
  /// results.
  private final int firstResult;
  private final Vector ofFrames;
  private final Vector out;
  private final int[] frameOfRow = new int[Batch.CAPACITY];

  MergedAggregate(AggregateCall call, FrameRows frame, Partitions held, Cancellation cancellation) {
    this.frame = frame;
    this.leaves = held.completeRows();
    this.firstResult = Math.addExact(leaves, frame.isPrefix() ? 0 : leaves / (FAN_OUT - 1));
    this.ofFrames = new Vector(call.result().type(), held.memory());
    this.out = new Vector(call.result().type(), held.memory());
    int count = Math.addExact(firstResult, Math.min(leaves, Batch.CAPACITY));
    Feed feed =
        countsRepeats(call)
            ? new Feed(
                plain(call, call.filter()),
                held.rows(),
                held.types(),
                count,
                held.memory(),
                cancellation)
            : feedOfFirstOccurrences(call, held, count, cancellation);
    for (int row = 0; row < leaves; row++) {
      feed.add(row, row);
    }
    this.states = (Accumulator.Mergeable) feed.seal();
    for (int start = 0; start < leaves; start = held.end(start)) {
      cancellation.check();
      if (frame.isPrefix()) {
        accumulate(start, held.end(start));
      } else {
        buildTree(start, held.end(start) - start);
      }
    }
  }

  static boolean takes(AggregateCall call, FrameRows frame) {
    return Accumulation.isMergeable(plain(call, call.filter()))
        && (countsRepeats(call) || frame.isPrefix());
  }

  @Override
  public Vector compute(int from, int count) {
    states.clear(firstResult, count);
    int frames = 0;
    for (int i = 0; i < count; i++) {
      if (frame.moveTo(from + i) || i == 0) {
        combineFrame(firstResult + frames++);
      }
      frameOfRow[i] = frames - 1;
    }
    states.finish(firstResult, frames, ofFrames);
    if (frames == count) {
      return ofFrames;
    }
    Copy.gather(ofFrames, frameOfRow, count, out);
    return out;
  }

  private void combineFrame(int result) {
    for (int range = 0; range < frame.ranges(); range++) {
      if (frame.isPrefix()) {
        states.combine(frame.end(range) - 1, result);
      } else {
        combineRange(frame.start(range), frame.end(range), result);
      }
    }
  }

  private void accumulate(int start, int end) {
    for (int row = start + 1; row < end; row++) {
      states.combine(row - 1, row);
    }
  }

  /// Where the second level of a partition's tree begins. The levels above the leaves have at most
  /// a third as many nodes.
  private int firstBranch(int partitionStart) {
    return leaves + partitionStart / (FAN_OUT - 1);
  }

  /// Only nodes with all their children exist.
  private void buildTree(int start, int rows) {
    int level = start;
    int above = firstBranch(start);
    for (int size = rows; size >= FAN_OUT; size /= FAN_OUT) {
      for (int node = 0; node < size / FAN_OUT * FAN_OUT; node++) {
        states.combine(level + node, above + node / FAN_OUT);
      }
      level = above;
      above += size / FAN_OUT;
    }
  }

  private void combineRange(int start, int end, int result) {
    int level = frame.partitionStart();
    int above = firstBranch(level);
    int low = start - level;
    int high = end - level;
    for (int size = frame.partitionSize(); low < high; size /= FAN_OUT) {
      while (low < high && low % FAN_OUT != 0) {
        states.combine(level + low++, result);
      }
      while (low < high && high % FAN_OUT != 0) {
        states.combine(level + --high, result);
      }
      low /= FAN_OUT;
      high /= FAN_OUT;
      level = above;
      above += size / FAN_OUT;
    }
  }

  /// Whether every row may be taken: there is no DISTINCT, or it changes nothing.
  private static boolean countsRepeats(AggregateCall call) {
    return !call.distinct() || call.function().ignoresRepeats();
  }

  private static AggregateCall plain(AggregateCall call, int filter) {
    return new AggregateCall(
        call.function(), call.args(), false, filter, call.order(), call.result());
  }

  /// A running DISTINCT aggregate is the plain one, over the rows that bring a new value.
  private static Feed feedOfFirstOccurrences(
      AggregateCall call, Partitions held, int groups, Cancellation cancellation) {
    int width = held.rows().width();
    Vector[] columns = new Vector[width + 1];
    Arrays.setAll(
        columns,
        index ->
            index < width ? held.rows().column(index) : firstOccurrences(call, held, cancellation));
    List<DataType> types = Stream.of(columns).map(Vector::type).toList();
    return new Feed(
        plain(call, width),
        Batch.of(held.completeRows(), columns),
        types,
        groups,
        held.memory(),
        cancellation);
  }

  private static Vector firstOccurrences(
      AggregateCall call, Partitions held, Cancellation cancellation) {
    Vector flags = new Vector(DataType.BOOLEAN, held.memory());
    flags.reset(held.completeRows());
    flags.values().fill(0, flags.size(), 0);
    Vector filter = call.filter() < 0 ? null : held.rows().column(call.filter());
    int[] rows = new int[Batch.CAPACITY];
    int[] partitions = new int[Batch.CAPACITY];
    try (Memory scratch = held.memory().child()) {
      DistinctRows distinct = new DistinctRows(call.args(), held.types(), scratch);
      SlicedBatch slice = new SlicedBatch(scratch);
      for (int from = 0; from < flags.size(); from += Batch.CAPACITY) {
        cancellation.check();
        slice.slice(held.rows(), from, Math.min(Batch.CAPACITY, flags.size() - from));
        int count = 0;
        for (int i = 0; i < slice.size(); i++) {
          partitions[i] = held.partition(from + i);
          rows[count] = i;
          count +=
              filter == null ? 1 : filter.isNull(from + i) ? 0 : filter.values().getByte(from + i);
        }
        count = distinct.keepNew(slice, partitions, rows, count);
        for (int i = 0; i < count; i++) {
          flags.values().setByte(from + rows[i], 1);
        }
      }
    }
    return flags;
  }
}
