package dev.isinglass.exec.window;

import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.WindowCall;

/// One call over the complete partitions that are held.
interface WindowFunction {
  /// The results of `count` rows, on loan until the next call. Rows are asked for in order.
  Vector compute(int from, int count);

  /// How many of these rows, at least one, make a bounded amount of work.
  default int affordableRows(int from, int count) {
    return count;
  }

  static WindowFunction of(WindowCall call, Partitions held, Cancellation cancellation) {
    return switch (call) {
      case WindowCall.Aggregated(AggregateCall aggregate, WindowCall.Frame frame) -> {
        FrameRows frames = new FrameRows(frame, held);
        if (frames.isPartition()) {
          yield new PartitionAggregate(aggregate, held, cancellation);
        }
        yield MergedAggregate.takes(aggregate, frames)
            ? new MergedAggregate(aggregate, frames, held, cancellation)
            : new RecomputedAggregate(aggregate, frames, held, cancellation);
      }
      case WindowCall.Positional positional ->
          switch (positional.function()) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                new Ranking(positional, held);
            case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> new Navigation(positional, held);
          };
    };
  }
}
