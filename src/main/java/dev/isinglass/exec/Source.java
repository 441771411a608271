package dev.isinglass.exec;

import dev.isinglass.column.Memory;

/// The rows of an operator, cut into splits that different threads read at once. The rows' order is
/// that of the splits' numbers. Each split is read at most once.
public interface Source extends AutoCloseable {
  int splits();

  /// A reader for one worker, whose buffers come from `memory`.
  Cursor cursor(Memory memory);

  /// The split to start in the given turn, for a consumer that takes them in any order.
  default int splitToVisit(int turn) {
    return turn;
  }

  /// Whether a split may start only when all earlier ones have ended, as the unmatched rows of an
  /// outer join do.
  default boolean followsEarlierSplits(int split) {
    return false;
  }

  /// For sorted rows: those that agree in this many of the leading keys lie in one split.
  default int keysKeptTogether() {
    return Integer.MAX_VALUE;
  }

  /// The exact number of rows in a split, or -1 if it is not known beforehand.
  default long rows(int split) {
    return -1;
  }

  /// The exact number of rows in all, or -1 if it is not known beforehand.
  default long rows() {
    long rows = 0;
    for (int split = 0; split < splits(); split++) {
      if (rows(split) < 0) {
        return -1;
      }
      rows += rows(split);
    }
    return rows;
  }

  /// Frees what the splits shared, once all cursors are closed.
  @Override
  default void close() {}
}
