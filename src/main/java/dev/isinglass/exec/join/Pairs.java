package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.exec.Cursor;
import org.jspecify.annotations.Nullable;

/// Lists, a batch at a time, pairs of a left and a right row whose keys are equal, among which are
/// all that the join needs. For one worker.
///
/// Where the join gives pairs, they come by left row and then by right row, and a left row without
/// any still takes up a place, so that the caller has room to pad it.
public interface Pairs {
  /// Moves on to the next left batch of the split that `input` is in, and returns it: null at the
  /// split's end, and an empty one if it is not ready yet.
  @Nullable Batch start(Cursor input);

  /// Whether all the batch's pairs have been listed.
  boolean isDone();

  /// The number of leading left rows whose pairs have all been listed.
  int rowsDone();

  /// Lists more pairs, and counts them.
  int next(int[] leftRows, int[] rightRows);

  /// Skips the rest of a left row's pairs.
  void settle(int row);
}
