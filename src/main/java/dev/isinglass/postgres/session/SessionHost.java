package dev.isinglass.postgres.session;

import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// What all sessions share.
///
/// @param threads runs each query on a thread of its own, with a stack that planning fits in
/// @param onRefusal is told of each query that the engine does not admit
/// @param bytesLeft what connections may still hold of large messages
public record SessionHost(
    Engine engine,
    Executor threads,
    SessionLimits limits,
    Consumer<ErrorCode> onRefusal,
    AtomicLong bytesLeft) {
  private static final int MESSAGES_AT_ONCE = 4;

  public SessionHost(
      Engine engine, Executor threads, SessionLimits limits, Consumer<ErrorCode> onRefusal) {
    this(
        engine,
        threads,
        limits,
        onRefusal,
        new AtomicLong(MESSAGES_AT_ONCE * limits.messageBytes()));
  }
}
