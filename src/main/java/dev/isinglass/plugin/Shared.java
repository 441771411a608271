package dev.isinglass.plugin;

import java.util.concurrent.atomic.AtomicInteger;

/// A count of holders, starting at one, that runs an action when the last lets go.
final class Shared {
  private final AtomicInteger holders = new AtomicInteger(1);
  private final Runnable onLastRelease;

  Shared(Runnable onLastRelease) {
    this.onLastRelease = onLastRelease;
  }

  /// False if the last holder has already gone.
  boolean retain() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      onLastRelease.run();
    }
  }
}
