package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.plan.physical.AggregateCall;

/// An aggregate whose frame is the whole partition, computed once for each.
final class PartitionAggregate implements WindowFunction {
  private final Partitions held;
  private final Vector totals;
  private final Vector out;
  private final int[] partitions = new int[Batch.CAPACITY];

  PartitionAggregate(AggregateCall call, Partitions held, Cancellation cancellation) {
    this.held = held;
    this.totals = new Vector(call.result().type(), held.memory());
    this.out = new Vector(call.result().type(), held.memory());
    int count = held.partition(held.completeRows() - 1) + 1;
    try (Memory scratch = held.memory().child()) {
      Feed feed = new Feed(call, held.rows(), held.types(), count, scratch, cancellation);
      for (int row = 0; row < held.completeRows(); row++) {
        feed.add(row, held.partition(row));
      }
      feed.seal().finish(0, count, totals);
    }
  }

  @Override
  public Vector compute(int from, int count) {
    for (int i = 0; i < count; i++) {
      partitions[i] = held.partition(from + i);
    }
    Copy.gather(totals, partitions, count, out);
    return out;
  }
}
