package dev.isinglass.bench;

import java.util.function.LongSupplier;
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
    LongSupplier clock = Race.IN_PROCESS ? ProcessorTime::nanos : System::nanoTime;
    long start = clock.getAsLong();
    run(sql);
    return (clock.getAsLong() - start) / 1e6;
  }
}
