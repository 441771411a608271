package dev.isinglass.exec;

import dev.isinglass.column.Memory;
import dev.isinglass.report.Decisions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/// What the operators of one query share.
///
/// @param spillFolder where temporary files go
public record QueryContext(
    Memory memory,
    Scheduler scheduler,
    Cancellation cancellation,
    Decisions decisions,
    Path spillFolder) {
  /// Each worker keeps buffers and a partition's hash table, so a small budget allows few.
  private static final long MEMORY_PER_WORKER = 96L << 20;

  /// How many tasks an operator should run at once.
  public int workers() {
    long affordable = Math.max(2, memory.pool().limit() / MEMORY_PER_WORKER);
    return (int) Math.min(scheduler.threads(), affordable);
  }

  /// Whether an operator that can spill should do so rather than take `bytes` more.
  public boolean shouldSpillBefore(long bytes) {
    return bytes > memory.pool().headroom();
  }

  /// Runs the tasks on the pool, and waits for them all.
  public void run(List<? extends Task> tasks) {
    try (Job job = new Job(this)) {
      job.start(tasks);
      job.await();
    }
  }

  /// Calls `body` for each number below `count`, on the pool. Each call should be short.
  public void forEach(int count, IntConsumer body) {
    AtomicInteger next = new AtomicInteger();
    Task task =
        () -> {
          int index = next.getAndIncrement();
          if (index >= count) {
            return Task.Progress.DONE;
          }
          body.accept(index);
          return Task.Progress.MORE;
        };
    run(Collections.nCopies(Math.min(workers(), count), task));
  }
}
