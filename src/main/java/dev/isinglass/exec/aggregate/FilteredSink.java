package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Sink;

/// Passes on the rows in which a BOOLEAN column is true.
final class FilteredSink implements Sink {
  private final Sink target;
  private final int filter;
  private final SelectedBatch kept;
  private final int[] rows = new int[Batch.CAPACITY];

  FilteredSink(Sink target, int filter, Memory memory) {
    this.target = target;
    this.filter = filter;
    this.kept = new SelectedBatch(memory);
  }

  @Override
  public void accept(int split, Batch batch) {
    Vector flags = batch.column(filter);
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      rows[count] = row;
      count += flags.isNull(row) ? 0 : flags.values().getByte(row);
    }
    if (count > 0) {
      target.accept(split, kept.select(batch, rows, count));
    }
  }
}
