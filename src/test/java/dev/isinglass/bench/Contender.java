package dev.isinglass.bench;

import org.apache.arrow.vector.ipc.ArrowReader;

/// Something that answers SQL with Arrow batches.
interface Contender {
  /// The caller closes the reader.
  ArrowReader query(String sql) throws Exception;

  /// Runs a query, and drops its result.
  default void run(String sql) throws Exception {
    try (ArrowReader result = query(sql)) {
      while (result.loadNextBatch()) {}
    }
  }

  /// The milliseconds from sending a query to holding its last batch; with `--in-process`, those
  /// of processor time.
  default double time(String sql) throws Exception {
    long start = Race.nanos();
    run(sql);
    return (Race.nanos() - start) / 1e6;
  }
}
