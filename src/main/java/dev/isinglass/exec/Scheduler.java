package dev.isinglass.exec;

import dev.isinglass.plugin.RenewedPool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// The one pool of threads that all queries share. Tasks take turns on it in slices of a few
/// milliseconds and never wait on it, so a long query cannot starve a short one.
public final class Scheduler implements AutoCloseable {
  /// Expressions and plans are walked recursively.
  private static final long STACK_BYTES = 32L << 20;

  /// When work has waited this long and no slice has started, every thread is held by a long step.
  private static final long STALL_MILLIS = 200;

  private final AtomicLong lastMovement = new AtomicLong(System.nanoTime());
  private final int threads;
  private final RenewedPool pools;

  public Scheduler(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("The engine needs at least one thread, not " + threads);
    }
    this.threads = threads;
    ThreadFactory factory =
        Thread.ofPlatform()
            .name("isinglass-worker-", 1)
            .daemon()
            .stackSize(STACK_BYTES)
            .inheritInheritableThreadLocals(false)
            .factory();
    this.pools =
        RenewedPool.of(
            () ->
                new ThreadPoolExecutor(
                    threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory));
  }

  public int threads() {
    return threads;
  }

  @Override
  public void close() {
    pools.shutdown();
  }

  void execute(Runnable slice) {
    if (!hasWaiting()) {
      lastMovement.set(System.nanoTime());
    }
    pools.execute(
        () -> {
          lastMovement.set(System.nanoTime());
          slice.run();
        });
  }

  boolean hasWaiting() {
    return !pools.current().getQueue().isEmpty();
  }

  /// Lends the pool a thread if steps that do not yield, such as a slow plugin's, hold all of its
  /// own. The queries that are kept waiting call this.
  void relieveIfStalled() {
    long now = System.nanoTime();
    long last = lastMovement.get();
    if (hasWaiting()
        && TimeUnit.NANOSECONDS.toMillis(now - last) > STALL_MILLIS
        && lastMovement.compareAndSet(last, now)) {
      pools.current().getThreadFactory().newThread(this::standIn).start();
    }
  }

  /// Runs slices until the pool's own threads move again, or there is nothing to do.
  private void standIn() {
    ThreadPoolExecutor pool = pools.current();
    long completed = pool.getCompletedTaskCount();
    try {
      while (pool.getCompletedTaskCount() == completed) {
        Runnable slice = pool.getQueue().poll(STALL_MILLIS, TimeUnit.MILLISECONDS);
        if (slice == null) {
          return;
        }
        slice.run();
      }
    } catch (InterruptedException _) {
      // The interrupt was meant for a step that has since returned.
    }
  }

  /// Stands in for `stuck` threads until `returned` completes.
  void replace(int stuck, CompletableFuture<?> returned) {
    ThreadPoolExecutor pool = pools.current();
    resize(pool, stuck);
    var _ = returned.thenRun(() -> resize(pool, -stuck));
  }

  private synchronized void resize(ThreadPoolExecutor pool, int change) {
    int size = pool.getCorePoolSize() + change;
    pool.setMaximumPoolSize(Math.max(size, pool.getMaximumPoolSize()));
    pool.setCorePoolSize(size);
    pool.setMaximumPoolSize(size);
  }
}
