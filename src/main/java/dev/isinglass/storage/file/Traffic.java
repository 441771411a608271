package dev.isinglass.storage.file;

import java.util.concurrent.atomic.LongAdder;

/// Counts what a remote store is asked. Safe for many threads.
public final class Traffic {
  private final LongAdder requests = new LongAdder();
  private final LongAdder retries = new LongAdder();
  private final LongAdder bytes = new LongAdder();

  public void countRequest(boolean retry) {
    requests.increment();
    retries.add(retry ? 1 : 0);
  }

  public void countBytes(long count) {
    bytes.add(count);
  }

  /// Retries included.
  public long requests() {
    return requests.sum();
  }

  public long retries() {
    return retries.sum();
  }

  /// Of files, not of listings.
  public long bytes() {
    return bytes.sum();
  }
}
