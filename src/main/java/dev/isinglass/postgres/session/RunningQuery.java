package dev.isinglass.postgres.session;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Vector;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.RowWriter;
import dev.isinglass.postgres.wire.BackendBuffer;
import dev.isinglass.postgres.wire.SqlStateException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets a session pull the rows that a query pushes.
///
/// The query's thread lends each batch, and waits until the session has encoded all of it. It never
/// touches the socket, so a cancellation or a time-out frees it even if the client has stalled.
final class RunningQuery implements AutoCloseable {
  private static final long WATCH_MILLIS = 200;
  private static final Duration CLOSING = Duration.ofSeconds(5);

  /// What the session does while it asks for something.
  interface Attention {
    /// Called now and then while the query gives nothing.
    void onWait() throws IOException;

    /// Called when the buffer has filled.
    void onFull() throws IOException;
  }

  private final Query query;
  private final ClientCommand.Sql sql;
  private final Duration idleLimit;
  private @Nullable Schema schema;
  private Vector[] columns = {};
  private int size;
  private int next;
  private boolean attended;
  private long idleSince = System.nanoTime();
  private @Nullable IsinglassException stopped;
  private @Nullable Throwable failure;
  private boolean ended;

  RunningQuery(Query query, ClientCommand.Sql sql, Duration idleLimit) {
    this.query = query;
    this.sql = sql;
    this.idleLimit = idleLimit;
  }

  /// Streams the query's result.
  void run(Executor threads) {
    start(threads, () -> query.run(new Lender()));
  }

  /// Only finds the query's columns.
  void describe(Executor threads, Function<Query, Schema> description) {
    start(threads, () -> publish(description.apply(query)));
  }

  /// Waits for the columns.
  Schema schema(Attention attention) throws IOException {
    while (!await(() -> schema != null)) {
      attention.onWait();
    }
    synchronized (this) {
      if (schema == null) {
        throw failed();
      }
      return schema;
    }
  }

  /// Writes up to `most` rows, and returns their number. It is less only if the query has finished.
  ///
  /// @param encoder null to pass over the rows
  long take(long most, @Nullable RowWriter encoder, BackendBuffer out, Attention attention)
      throws IOException {
    attend(true);
    try {
      long taken = 0;
      while (taken < most) {
        if (!await(() -> next < size)) {
          attention.onWait();
          continue;
        }
        int rows = encode(most - taken, encoder, out);
        if (rows < 0) {
          break;
        }
        taken += rows;
        if (out.isFull()) {
          attention.onFull();
        }
      }
      return taken;
    } finally {
      attend(false);
    }
  }

  Query query() {
    return query;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /// Stops the query, and waits for it to give up its place, which the next query may need.
  @Override
  public void close() {
    query.cancel("The client closed the result before its end");
    long deadline = System.nanoTime() + CLOSING.toNanos();
    while (!await(() -> false) && System.nanoTime() - deadline < 0) {
      // Only the end is waited for.
    }
  }

  private void start(Executor threads, Runnable work) {
    query.onCancel(this::stop);
    try {
      threads.execute(
          () -> {
            try {
              work.run();
              end(null);
            } catch (RuntimeException | Error thrown) {
              end(thrown);
            }
          });
    } catch (RuntimeException | OutOfMemoryError noThread) {
      query.close();
      end(noThread);
    }
  }

  /// Returns the number of rows, or -1 if the query has finished.
  private synchronized int encode(long most, @Nullable RowWriter encoder, BackendBuffer out) {
    if (failure != null) {
      throw failed();
    }
    if (next == size) {
      return ended ? -1 : 0;
    }
    int first = next;
    int end = first + (int) Math.min(most, size - first);
    try {
      if (encoder == null) {
        next = end;
      } else {
        for (; next < end && !out.isFull(); next++) {
          encoder.write(columns, next, out);
        }
      }
    } catch (RuntimeException | Error unwritable) {
      // Some rows of the batch have been written, so the result cannot be taken up again.
      failure = unwritable;
      stop(IsinglassException.from(unwritable));
      throw failed();
    }
    if (next == size) {
      notifyAll();
    }
    return next - first;
  }

  private SqlStateException failed() {
    return failure instanceof SqlStateException stated
        ? stated
        : SqlStateException.of(Objects.requireNonNull(failure), sql.text(), sql.offset());
  }

  /// Waits a while, and tells whether the condition holds or the query has ended.
  private synchronized boolean await(BooleanSupplier condition) {
    if (!ended && !condition.getAsBoolean()) {
      pause(WATCH_MILLIS);
    }
    return ended || condition.getAsBoolean();
  }

  @SuppressWarnings("WaitNotInLoop") // The callers loop on their own conditions.
  private synchronized void pause(long millis) {
    try {
      wait(millis);
    } catch (InterruptedException interrupt) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt);
    }
  }

  private synchronized void attend(boolean asking) {
    attended = asking;
    idleSince = System.nanoTime();
  }

  private synchronized void publish(Schema described) {
    schema = described;
    notifyAll();
  }

  private synchronized void stop(IsinglassException why) {
    stopped = why;
    notifyAll();
  }

  private synchronized void end(@Nullable Throwable thrown) {
    failure = failure == null ? thrown : failure;
    ended = true;
    notifyAll();
  }

  private synchronized void lend(Vector[] vectors, int rows) {
    columns = vectors;
    size = rows;
    next = 0;
    notifyAll();
    try {
      while (next < size) {
        if (stopped != null) {
          throw stopped;
        }
        if (!attended && System.nanoTime() - idleSince > idleLimit.toNanos()) {
          throw new IsinglassException(
              ErrorCode.TIMEOUT,
              "The client asked for no rows for %d ms (isinglass.limits.idle-cursor)"
                  .formatted(idleLimit.toMillis()));
        }
        pause(WATCH_MILLIS);
      }
    } finally {
      columns = new Vector[0];
      size = 0;
      next = 0;
    }
  }

  private final class Lender implements ResultSink {
    private int width;

    @Override
    public void start(Schema described) {
      width = described.size();
      publish(described);
    }

    @Override
    public void write(Batch batch) {
      Vector[] vectors = new Vector[width];
      Arrays.setAll(vectors, batch::column);
      lend(vectors, batch.size());
    }
  }
}
