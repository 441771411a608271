package dev.isinglass.engine;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Lets a bounded number of queries run and a bounded number wait, first come first served.
final class Admission {
  private final QueryLimits limits;
  private final Set<Query> running = new HashSet<>();
  private final Queue<Query> waiting = new ArrayDeque<>();
  private boolean closed;

  Admission(QueryLimits limits) {
    this.limits = limits;
  }

  synchronized void enter(Query query) {
    if (closed) {
      throw new IsinglassException(ErrorCode.UNAVAILABLE, "The server is shutting down");
    }
    if (running.size() < limits.running()) {
      running.add(query);
    } else if (waiting.size() < limits.queued()) {
      waiting.add(query);
    } else {
      throw new IsinglassException(
          ErrorCode.BUSY,
          "%d queries are running and %d are waiting; try again shortly"
              .formatted(running.size(), waiting.size()));
    }
  }

  synchronized void awaitTurn(Query query, Cancellation cancellation) {
    while (!running.contains(query)) {
      cancellation.await(this);
    }
  }

  synchronized void leave(Query query) {
    waiting.remove(query);
    if (running.remove(query) && !waiting.isEmpty()) {
      running.add(waiting.remove());
    }
    notifyAll();
  }

  synchronized int running() {
    return running.size();
  }

  synchronized int waiting() {
    return waiting.size();
  }

  /// Admits no more queries, and waits for those inside. Returns those that are still there.
  synchronized List<Query> close(Duration patience) throws InterruptedException {
    closed = true;
    long deadline = System.nanoTime() + patience.toNanos();
    for (long left = patience.toNanos();
        left > 0 && !running.isEmpty();
        left = deadline - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return Stream.concat(waiting.stream(), running.stream()).toList();
  }
}
