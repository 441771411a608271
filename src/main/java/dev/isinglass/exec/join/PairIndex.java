package dev.isinglass.exec.join;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import java.util.Optional;

/// An index of a [JoinTable] that rules out pairs which equal keys leave. It is closed with the
/// table.
public interface PairIndex {
  /// The same rows in the same order, in splits that suit this index. Takes the source over.
  Source arrange(Source left);

  Pairs pairs(PairTester tester, Memory memory);

  /// Indexes the tables of one join.
  interface Builder {
    /// What an index takes for each right row.
    int bytesPerRow();

    /// Empty where it would not pay.
    ///
    /// @param whole whether the table has all the right rows, so that scans may prune by them
    Optional<PairIndex> build(JoinTable table, boolean whole, Workers workers);
  }
}
