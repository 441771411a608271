package dev.isinglass.exec;

import dev.isinglass.column.Memory;
import dev.isinglass.report.Decisions;
import java.nio.file.Path;
import java.util.List;

/// What the operators of one query share.
///
/// @param spillFolder where temporary files go
public record QueryContext(
    Memory memory,
    Scheduler scheduler,
    Cancellation cancellation,
    Decisions decisions,
    Path spillFolder,
    FilterChannels filters)
    implements Workers {
  /// Each worker keeps buffers and a partition's hash table, so a small budget allows few.
  private static final long MEMORY_PER_WORKER = 96L << 20;

  public QueryContext(
      Memory memory,
      Scheduler scheduler,
      Cancellation cancellation,
      Decisions decisions,
      Path spillFolder) {
    this(memory, scheduler, cancellation, decisions, spillFolder, new FilterChannels());
  }

  @Override
  public int workers() {
    long affordable = Math.max(2, memory.pool().limit() / MEMORY_PER_WORKER);
    return (int) Math.min(scheduler.threads(), affordable);
  }

  /// The calling thread, for long work within one step of a task. A cancellation still stops it.
  public Workers inline() {
    return Workers.inline(cancellation::check);
  }

  /// How much a worker passes to an operator at a time. Several chunks for each operator must fit
  /// in the quarter of the budget that spilling leaves free.
  public long chunkBytes() {
    return Math.clamp(memory.pool().limit() / 128, 64 << 10, 1 << 20);
  }

  /// Whether an operator that can spill should do so rather than take `bytes` more.
  public boolean shouldSpillBefore(long bytes) {
    return bytes > memory.headroom();
  }

  @Override
  public void run(List<? extends Task> tasks) {
    try (Job job = new Job(this)) {
      job.start(tasks);
      job.await();
    }
  }
}
