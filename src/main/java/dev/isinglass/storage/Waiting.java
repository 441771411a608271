package dev.isinglass.storage;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/// Hears from a query while it waits for a table's files to be listed or first read, which for a
/// large table or CSV file takes long.
public interface Waiting {
  /// Called often, on the query's thread, with the time since the last call. Throwing ends the
  /// wait, but the reading goes on for the queries that come later.
  void waited(long nanos);

  /// Takes a permit.
  default void acquire(Semaphore permits) {
    try {
      for (long last = System.nanoTime(); !permits.tryAcquire(20, TimeUnit.MILLISECONDS); ) {
        long now = System.nanoTime();
        waited(now - last);
        last = now;
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt);
    }
  }

  /// Does some work on a thread of its own, and waits for it.
  default <T> T await(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    long last = System.nanoTime();
    Thread.ofPlatform().name("isinglass-catalog").daemon().start(task);
    while (true) {
      try {
        T result = task.get(20, TimeUnit.MILLISECONDS);
        waited(System.nanoTime() - last);
        return result;
      } catch (TimeoutException _) {
        long now = System.nanoTime();
        waited(now - last);
        last = now;
      } catch (ExecutionException failure) {
        throw IsinglassException.from(Objects.requireNonNullElse(failure.getCause(), failure));
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
        throw new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt);
      }
    }
  }
}
