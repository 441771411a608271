package dev.isinglass.storage;

import dev.isinglass.sdk.Interval;
import java.util.List;

/// The unit of pruning and of work: a Parquet row group, or a block of a CSV or Arrow file.
public interface RowGroup extends Statistics {
  /// The rows from `firstRow` up to the next page's, and what they hold.
  record Page(long firstRow, Interval values) {}

  /// A column's page index, in row order; empty if there is none to trust. This may read the file.
  List<Page> pages(int column);

  /// False only if a bloom filter proves that no row equals the boxed value. This may read the
  /// file.
  boolean mightContain(int column, Object value);
}
