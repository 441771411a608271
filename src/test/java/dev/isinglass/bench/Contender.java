package dev.isinglass.bench;

import org.apache.arrow.vector.ipc.ArrowReader;

/// Something that answers SQL with Arrow batches.
interface Contender {
  /// The caller closes the reader.
  ArrowReader query(String sql) throws Exception;

  /// The milliseconds from sending a query to holding its last batch.
  default double time(String sql) throws Exception {
    long start = System.nanoTime();
    try (ArrowReader result = query(sql)) {
      while (result.loadNextBatch()) {}
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
