package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// On whose behalf a thread asks a remote store. It goes with the thread rather than with the
/// files, because those are cached and shared between queries.
///
/// @param share a permit for each request that may be under way at once
/// @param checkpoint throws to give up the requests
public record Requester(Traffic traffic, Semaphore share, Runnable checkpoint) {
  private static final ScopedValue<Requester> CURRENT = ScopedValue.newInstance();
  private static final long POLL_MILLIS = 20;

  /// One that makes a request at a time.
  public Requester(Runnable checkpoint) {
    this(new Traffic(), new Semaphore(1), checkpoint);
  }

  /// That of the enclosing [#call], or else one that nothing stops.
  public static Requester current() {
    return CURRENT.isBound() ? CURRENT.get() : new Requester(() -> {});
  }

  /// The same requester, for work that one more checkpoint may stop.
  public Requester stoppedBy(Runnable another) {
    return new Requester(
        traffic,
        share,
        () -> {
          checkpoint.run();
          another.run();
        });
  }

  public <T> T call(Supplier<T> work) {
    return ScopedValue.where(CURRENT, this).call(work::get);
  }

  public void run(Runnable work) {
    ScopedValue.where(CURRENT, this).run(work);
  }

  /// Waits for work on another thread, and throws its failure or the checkpoint's.
  public <T extends @Nullable Object> T await(Future<T> work) {
    while (true) {
      try {
        return work.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        checkpoint.run();
      } catch (ExecutionException failure) {
        throw IsinglassException.from(Objects.requireNonNullElse(failure.getCause(), failure));
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
        throw new IsinglassException(ErrorCode.CANCELLED, "The read was interrupted", interrupt);
      }
    }
  }
}
