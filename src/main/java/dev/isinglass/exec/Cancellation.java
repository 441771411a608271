package dev.isinglass.exec;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// The switch that stops a query. The first cause wins.
public final class Cancellation {
  /// How often a waiting thread looks at the switch.
  static final long POLL_MILLIS = 20;

  private final AtomicReference<@Nullable IsinglassException> cause = new AtomicReference<>();

  public void cancel(IsinglassException why) {
    cause.compareAndSet(null, why);
  }

  public boolean isCancelled() {
    return cause.get() != null;
  }

  /// Throws the cause, if the query was stopped.
  public void check() {
    IsinglassException why = cause.get();
    if (why != null) {
      throw why;
    }
  }

  /// Waits briefly on a monitor that the caller holds, and throws if the query was stopped.
  @SuppressWarnings("WaitNotInLoop") // The caller loops on its own condition.
  public void await(Object monitor) {
    check();
    try {
      monitor.wait(POLL_MILLIS);
    } catch (InterruptedException interrupt) {
      cancel(new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt));
    }
    check();
  }
}
