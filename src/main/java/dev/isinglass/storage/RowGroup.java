package dev.isinglass.storage;


/// The unit of pruning and of work: a Parquet row group, or a block of a CSV or Arrow file.
public interface RowGroup extends Statistics {
  /// False only if a bloom filter proves that no row equals the boxed value. This may read the
  // file.
  boolean mightContain(int column, Object value);
}
