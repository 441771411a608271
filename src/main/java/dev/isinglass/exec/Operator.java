package dev.isinglass.exec;

/// A plan node, ready to run once.
@FunctionalInterface
public interface Operator {
  /// Does all that must precede the first row, such as building a hash table, and returns the rows.
  /// Runs on the query's own thread, which hands the heavy work to the pool.
  Source open();
}
