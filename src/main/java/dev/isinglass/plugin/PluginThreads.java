package dev.isinglass.plugin;

import dev.isinglass.error.IsinglassException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/// Daemon threads for plugin code that might never return. They are platform threads, because a
/// virtual thread that spins would take a carrier from the whole server.
final class PluginThreads {
  /// Analyses recurse over the user's expressions.
  private static final long STACK_BYTES = 16L << 20;

  private static final RenewedPool POOL =
      RenewedPool.unbounded(
          Thread.ofPlatform()
              .daemon()
              .name("isinglass-plugin-", 0)
              .stackSize(STACK_BYTES)
              .inheritInheritableThreadLocals(false)
              .factory());

  private PluginThreads() {}

  /// Starts `task` with the caller's context class loader.
  static <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    FutureTask<T> result =
        new FutureTask<>(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              try {
                return task.call();
              } finally {
                Thread.currentThread().setContextClassLoader(null);
              }
            });
    POOL.execute(result);
    return result;
  }

  static void execute(Runnable task) {
    POOL.execute(task);
  }

  /// What the task threw, for the waiting thread to throw.
  static RuntimeException unwrap(ExecutionException failure) {
    return switch (failure.getCause()) {
      case RuntimeException unchecked -> unchecked;
      case Error error -> throw error;
      case null, default -> IsinglassException.from(failure);
    };
  }
}
