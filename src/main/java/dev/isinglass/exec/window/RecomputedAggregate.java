package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.plan.physical.AggregateCall;

/// An aggregate without a state that merges, such as a moving median: each distinct frame is read
/// in full.
final class RecomputedAggregate implements WindowFunction {
  /// The rows that the frames of one batch may hold together, unless one alone has more.
  private static final int MOST_FRAME_ROWS = 1 << 16;

  private final AggregateCall call;
  private final FrameRows frame;
  private final Partitions held;
  private final Cancellation cancellation;
  private final Vector ofFrames;
  private final Vector out;
  private final int[] frameOfRow = new int[Batch.CAPACITY];

  RecomputedAggregate(
      AggregateCall call, FrameRows frame, Partitions held, Cancellation cancellation) {
    this.call = call;
    this.frame = frame;
    this.held = held;
    this.cancellation = cancellation;
    this.ofFrames = new Vector(call.result().type(), held.memory());
    this.out = new Vector(call.result().type(), held.memory());
  }

  @Override
  public int affordableRows(int from, int count) {
    // These results are as long as their frames, so a repeated frame costs again.
    boolean longResults = call.function().orderUse() == AggregateFunction.OrderUse.SHOWN;
    long rows = 0;
    for (int i = 0; i < count; i++) {
      if (frame.moveTo(from + i) || i == 0 || longResults) {
        rows += frame.size();
        if (rows > MOST_FRAME_ROWS && i > 0) {
          return i;
        }
      }
    }
    return count;
  }

  @Override
  public Vector compute(int from, int count) {
    try (Memory scratch = held.memory().child()) {
      Feed feed = new Feed(call, held.rows(), held.types(), count, scratch, cancellation);
      int frames = 0;
      for (int i = 0; i < count; i++) {
        if (frame.moveTo(from + i) || i == 0) {
          addFrame(feed, frames++);
        }
        frameOfRow[i] = frames - 1;
      }
      feed.seal().finish(0, frames, ofFrames);
    }
    Copy.gather(ofFrames, frameOfRow, count, out);
    return out;
  }

  private void addFrame(Feed feed, int group) {
    for (int range = 0; range < frame.ranges(); range++) {
      for (int row = frame.start(range); row < frame.end(range); row++) {
        feed.add(row, group);
      }
    }
  }
}
