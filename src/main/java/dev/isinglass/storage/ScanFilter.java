package dev.isinglass.storage;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// A predicate as a table sees it: some conditions, all of which must hold, to be checked against
/// the statistics of thousands of files at once, of a file, or of a row group.
public interface ScanFilter {
  /// Keeps everything.
  ScanFilter ALL =
      new ScanFilter() {
        @Override
        public BitSet conditions() {
          return new BitSet();
        }

        @Override
        public BitSet undecided(Statistics statistics, BitSet open) {
          return open;
        }
      };

  /// The numbers of all the conditions.
  BitSet conditions();

  /// Those of the `open` conditions that are not true for every row, or null if one of them is true
  /// for none. It leaves `open` as it is, and may throw to stop the planning.
  @Nullable BitSet undecided(Statistics statistics, BitSet open);
}
