package dev.isinglass.postgres.session;

import dev.isinglass.postgres.wire.SqlState;
import java.util.concurrent.atomic.AtomicLong;

/// What one connection holds on the heap of what its client sent. Beyond a little for itself, it
/// draws on one allowance for all connections, so that many of them cannot fill the heap together.
final class HeldBytes {
  private static final long OWN_BYTES = 256 << 10;

  private final AtomicLong sharedLeft;
  private long held;

  HeldBytes(AtomicLong sharedLeft) {
    this.sharedLeft = sharedLeft;
  }

  void add(long bytes) {
    long drawn = shared(held + bytes) - shared(held);
    if (drawn > 0 && sharedLeft.getAndUpdate(left -> left < drawn ? left : left - drawn) < drawn) {
      throw SqlState.INSUFFICIENT_RESOURCES.error(
          "The server holds too many large statements and parameters; try again shortly");
    }
    held += bytes;
  }

  void remove(long bytes) {
    sharedLeft.addAndGet(shared(held) - shared(held - bytes));
    held -= bytes;
  }

  void clear() {
    remove(held);
  }

  private static long shared(long bytes) {
    return Math.max(0, bytes - OWN_BYTES);
  }
}
