package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;

/// A compiled expression. It serves one worker.
@FunctionalInterface
public interface Evaluator {
  /// The value of every row. The vector is on loan until the next call, and may be one of the
  /// batch's own; text may come as dictionary codes.
  Vector evaluate(Batch batch);
}
