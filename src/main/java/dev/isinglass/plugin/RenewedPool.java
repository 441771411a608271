package dev.isinglass.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// A pool of threads that may run plugin code. A `ThreadLocal` keeps a plugin's classes in memory
/// for as long as a thread lives that has used it, so whenever a plugin is unloaded, each pool's
/// threads finish their tasks and give way to new ones.
public final class RenewedPool implements Executor {
  private static final Set<RenewedPool> ALL = Collections.newSetFromMap(new WeakHashMap<>());

  private final Supplier<ThreadPoolExecutor> pools;
  private volatile ThreadPoolExecutor current;

  private RenewedPool(Supplier<ThreadPoolExecutor> pools) {
    this.pools = pools;
    this.current = pools.get();
  }

  /// Draws on `pools`, whose threads must not inherit thread-local values.
  public static RenewedPool of(Supplier<ThreadPoolExecutor> pools) {
    RenewedPool pool = new RenewedPool(pools);
    synchronized (ALL) {
      ALL.add(pool);
    }
    return pool;
  }

  /// A pool that has a thread for every task.
  public static RenewedPool unbounded(ThreadFactory threads) {
    return of(
        () ->
            new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), threads));
  }

  static void renewAll() {
    synchronized (ALL) {
      ALL.forEach(RenewedPool::renew);
    }
  }

  /// The pool that takes new tasks for now.
  public ThreadPoolExecutor current() {
    return current;
  }

  @Override
  public void execute(Runnable task) {
    while (true) {
      ThreadPoolExecutor pool = current;
      try {
        pool.execute(task);
        return;
      } catch (RejectedExecutionException refusal) {
        if (pool.equals(current)) {
          throw refusal;
        }
      }
    }
  }

  public synchronized void shutdown() {
    current.shutdown();
  }

  private synchronized void renew() {
    ThreadPoolExecutor old = current;
    if (!old.isShutdown()) {
      current = pools.get();
      old.shutdown();
      List<Runnable> waiting = new ArrayList<>();
      old.getQueue().drainTo(waiting);
      old.shutdown(); // Again, for a thread that was waiting for one of those tasks.
      waiting.forEach(this::execute);
    }
  }
}
