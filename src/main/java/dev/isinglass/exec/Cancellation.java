package dev.isinglass.exec;

import dev.isinglass.error.IsinglassException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// The switch that stops a query. The first cause wins.
public final class Cancellation {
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
}
