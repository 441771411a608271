package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;

/// How many rows one worker's expressions take at a time. A whole batch of `repeat(name, 5000)`
/// would fill the memory that all queries share, so expressions that make strings or nested values
/// start with one row, and take more for as long as what they make stays small.
public final class Stride {
  private static final long AIMED_BYTES = 4 << 20;
  private static final int GROWTH = 8;

  private long limit = Batch.CAPACITY;
  private int lastRows;
  private long bytes;

  /// How many of the rows that are left to take now.
  public int next(int left) {
    if (lastRows > 0) {
      long affordable = bytes == 0 ? Batch.CAPACITY : AIMED_BYTES * lastRows / bytes;
      limit = Math.clamp(affordable, 1, Math.min(Batch.CAPACITY, limit * GROWTH));
    }
    bytes = 0;
    lastRows = limit == Batch.CAPACITY ? left : (int) Math.min(left, limit);
    return lastRows;
  }

  /// The same evaluator, whose results this stride goes by.
  Evaluator watching(Evaluator evaluator) {
    limit = 1;
    return batch -> {
      Vector result = evaluator.evaluate(batch);
      bytes += result.byteSize();
      return result;
    };
  }
}
