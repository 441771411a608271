package dev.isinglass.storage;

import dev.isinglass.error.IsinglassException;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The row groups that a filter leaves of a table, numbered in file order. Tasks are made when they
/// are asked for, so a plan of a million takes no more heap than one of ten. Safe for many threads.
public interface ScanPlan {
  /// A row group that may hold matching rows, or that has no rows at all.
  ///
  /// @param file tells its file from the table's others; small and not negative
  /// @param undecided the filter's conditions that may be false for some rows; do not change it
  record Survivor(int file, RowGroup rowGroup, BitSet undecided) {}

  int size();

  Survivor survivor(int number);

  ScanTask task(int number);

  default Stream<ScanTask> tasks() {
    return IntStream.range(0, size()).mapToObj(this::task);
  }

  /// The conditions that any survivor leaves undecided.
  BitSet undecided();

  boolean anyPruned();

  /// Why the first file that the filter does not rule out, and whose metadata could not be read,
  /// cannot be scanned. Only its partition columns and its path can rule such a file out.
  Optional<IsinglassException> damage();
}
