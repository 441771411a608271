package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.aggregate.Accumulation;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.List;

/// Hands held rows to an aggregate, a batch at a time.
final class Feed {
  private final Batch rows;
  private final Cancellation cancellation;
  private final SelectedBatch selected;
  private final Accumulation accumulation;
  private final int[] picked = new int[Batch.CAPACITY];
  private final int[] groups = new int[Batch.CAPACITY];
  private int waiting;

  /// @param groupCount how many groups the rows go to
  Feed(
      AggregateCall call,
      Batch rows,
      List<DataType> types,
      int groupCount,
      Memory memory,
      Cancellation cancellation) {
    this.rows = rows;
    this.cancellation = cancellation;
    this.selected = new SelectedBatch(memory);
    this.accumulation = new Accumulation(call, types, memory);
    accumulation.accumulator().grow(groupCount);
  }

  void add(int row, int group) {
    picked[waiting] = row;
    groups[waiting] = group;
    if (++waiting == picked.length) {
      flush();
    }
  }

  /// The states, after the last row.
  Accumulator seal() {
    flush();
    accumulation.seal(Workers.INLINE);
    return accumulation.accumulator();
  }

  private void flush() {
    cancellation.check();
    accumulation.add(selected.select(rows, picked, waiting), groups, false);
    waiting = 0;
  }
}
