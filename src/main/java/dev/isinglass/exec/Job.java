package dev.isinglass.exec;

import dev.isinglass.error.IsinglassException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Tasks that run side by side for one query. The first failure stops the others.
public final class Job implements AutoCloseable {
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

  /// How long a step may go on after the query is cancelled.
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  private final QueryContext context;
  private final Queue<Task> ready = new ArrayDeque<>();
  private final List<Task> blocked = new ArrayList<>();
  private final Set<Thread> running = new HashSet<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private int unfinished;
  private long wakeups;
  private volatile boolean stopped;
  private boolean closed;
  private @Nullable Throwable failure;

  public Job(QueryContext context) {
    this.context = context;
  }

  public synchronized void start(List<? extends Task> tasks) {
    for (Task task : tasks) {
      unfinished++;
      enqueue(task);
    }
  }

  /// Gives the blocked tasks another step.
  public synchronized void wake() {
    wakeups++;
    blocked.forEach(this::enqueue);
    blocked.clear();
  }

  /// Waits for every task, and throws the first failure or the query's cancellation.
  public synchronized void await() {
    while (unfinished > 0 && failure == null) {
      pause(this);
    }
    check();
  }

  /// Waits briefly for the tasks, on a monitor that the caller holds.
  void pause(Object monitor) {
    context.cancellation().await(monitor);
    context.scheduler().relieveIfStalled();
  }

  /// Throws the first failure so far, or the query's cancellation.
  public synchronized void check() {
    context.cancellation().check();
    if (failure != null) {
      throw IsinglassException.from(failure);
    }
  }

  /// Stops the tasks after their current step, and waits for that.
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    stopped = true;
    wake();
    boolean interrupted = false;
    long patientSince = System.nanoTime();
    while (unfinished > 0) {
      if (!ready.isEmpty()) {
        runSlice(); // This only closes the task, which need not wait for a turn on a busy pool.
        continue;
      }
      if (!context.cancellation().isCancelled()) {
        patientSince = System.nanoTime();
      } else if (System.nanoTime() - patientSince > PATIENCE_NANOS) {
        abandon();
        break;
      }
      try {
        wait(Cancellation.POLL_MILLIS);
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /// Leaves behind steps that do not return, as a plugin's endless loop would not.
  private void abandon() {
    context.memory().quarantineUntil(ended);
    context.scheduler().replace(running.size(), ended);
    running.forEach(Thread::interrupt);
  }

  private void enqueue(Task task) {
    ready.add(task);
    context.scheduler().execute(this::runSlice);
  }

  private void runSlice() {
    Task task;
    long wakeupsBefore;
    synchronized (this) {
      task = ready.poll();
      if (task == null) {
        return;
      }
      running.add(Thread.currentThread());
      wakeupsBefore = wakeups;
    }
    Task.Progress progress = Task.Progress.DONE;
    try {
      try {
        Slice slice = new Slice(context, () -> stopped);
        progress = slice.run(() -> advance(task, slice));
      } finally {
        if (progress == Task.Progress.DONE) {
          task.close();
        }
      }
    } catch (Throwable problem) {
      fail(problem);
    }
    endSlice(task, progress, wakeupsBefore);
  }

  private Task.Progress advance(Task task, Slice slice) {
    long deadline = System.nanoTime() + SLICE_NANOS;
    while (!stopped && !context.cancellation().isCancelled()) {
      Task.Progress progress = task.step();
      CompletableFuture<?> awaited = slice.awaited();
      if (awaited != null && progress == Task.Progress.MORE) {
        // On a thread of its own, since whoever completes it may hold a lock that a task needs.
        var _ = awaited.whenCompleteAsync((_, _) -> wake(), Thread::startVirtualThread);
        return Task.Progress.BLOCKED;
      }
      if (progress != Task.Progress.MORE
          || (context.scheduler().hasWaiting() && System.nanoTime() - deadline > 0)) {
        return progress;
      }
    }
    return Task.Progress.DONE;
  }

  private synchronized void endSlice(Task task, Task.Progress progress, long wakeupsBefore) {
    running.remove(Thread.currentThread());
    if (progress == Task.Progress.DONE) {
      if (--unfinished == 0) {
        ended.complete(true);
        notifyAll();
      }
    } else if (progress == Task.Progress.BLOCKED && wakeups == wakeupsBefore) {
      blocked.add(task);
    } else {
      enqueue(task);
      if (closed) {
        notifyAll();
      }
    }
  }

  private synchronized void fail(Throwable problem) {
    if (failure == null) {
      failure = problem;
    }
    stopped = true;
    notifyAll();
  }
}
