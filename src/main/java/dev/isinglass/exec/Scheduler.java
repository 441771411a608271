package dev.isinglass.exec;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// The one pool of threads that all queries share. Tasks take turns on it in slices of a few
/// milliseconds and never wait on it, so a long query cannot starve a short one.
public final class Scheduler implements AutoCloseable {
  /// Expressions and plans are walked recursively.
  private static final long STACK_BYTES = 32L << 20;

  private final int threads;
  private final ThreadPoolExecutor pool;

  public Scheduler(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("The engine needs at least one thread, not " + threads);
    }
    this.threads = threads;
    this.pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform()
                .name("isinglass-worker-", 1)
                .daemon()
                .stackSize(STACK_BYTES)
                .factory());
  }

  public int threads() {
    return threads;
  }

  @Override
  public void close() {
    pool.shutdown();
  }

  void execute(Runnable slice) {
    pool.execute(slice);
  }

  boolean hasWaiting() {
    return !pool.getQueue().isEmpty();
  }

  /// Stands in for `stuck` threads until `returned` completes.
  void replace(int stuck, CompletableFuture<?> returned) {
    resize(stuck);
    var _ = returned.thenRun(() -> resize(-stuck));
  }

  private synchronized void resize(int change) {
    int size = pool.getCorePoolSize() + change;
    pool.setMaximumPoolSize(Math.max(size, pool.getMaximumPoolSize()));
    pool.setCorePoolSize(size);
    pool.setMaximumPoolSize(size);
  }
}
