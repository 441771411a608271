package dev.isinglass.exec;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Requester;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A task's turn on the pool, as the code far below its step sees it. A scan says here what it
/// waits for, so the cursors between it and the task need only pass on an empty batch.
public final class Slice {
  private static final ScopedValue<Slice> CURRENT = ScopedValue.newInstance();

  private final QueryContext context;
  private final BooleanSupplier stopped;
  private @Nullable CompletableFuture<?> awaited;

  /// @param stopped whether the task's results are no longer wanted
  Slice(QueryContext context, BooleanSupplier stopped) {
    this.context = context;
    this.stopped = stopped;
  }

  /// Gives the task no further step until `arrival` completes. The caller returns from this one.
  public static void yieldUntil(CompletableFuture<?> arrival) {
    if (CURRENT.isBound() && CURRENT.get().awaited == null) {
      CURRENT.get().awaited = arrival;
    } else {
      // No task is running, or its step has come back for more instead of ending.
      block(arrival);
    }
  }

  /// Waits, for code that cannot return first. Meanwhile the pool has another thread in the place
  /// of this one.
  public static void block(CompletableFuture<?> arrival) {
    Requester waiting = Requester.current();
    CompletableFuture<Boolean> returned = new CompletableFuture<>();
    if (CURRENT.isBound()) {
      Slice slice = CURRENT.get();
      waiting = waiting.stoppedBy(slice::checkWanted);
      slice.context.scheduler().replace(1, returned);
    }
    try {
      var _ = waiting.await(arrival);
    } finally {
      returned.complete(true);
    }
  }

  Task.Progress run(Supplier<Task.Progress> steps) {
    return ScopedValue.where(CURRENT, this).call(steps::get);
  }

  @Nullable CompletableFuture<?> awaited() {
    return awaited;
  }

  private void checkWanted() {
    context.cancellation().check();
    if (stopped.getAsBoolean()) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The rows are no longer wanted");
    }
  }
}
