package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Somewhere to run tasks: the pool, or the calling thread.
public interface Workers {
  /// For code that is itself a step of a task, and for work too small to be worth sharing.
  Workers INLINE = inline(() -> {});

  /// The calling thread, which runs `checkpoint` between steps.
  static Workers inline(Runnable checkpoint) {
    return new Workers() {
      @Override
      public int workers() {
        return 1;
      }

      @Override
      public void run(List<? extends Task> tasks) {
        for (Task task : tasks) {
          try {
            while (task.step() != Task.Progress.DONE) {
              checkpoint.run();
            }
          } finally {
            task.close();
          }
        }
      }
    };
  }

  /// How many tasks to run at once.
  int workers();

  /// Runs the tasks, and waits for them all.
  void run(List<? extends Task> tasks);

  /// What to do with some consecutive rows.
  @FunctionalInterface
  interface RangeBody {
    void run(int from, int count);
  }

  /// Covers `rows` rows in ranges of at most a batch, which start at multiples of 64 so that no two
  /// share a word of a bitmap. Each worker gets its own body.
  default void forEachRange(int rows, Supplier<RangeBody> bodies) {
    int stride = 16 * Batch.CAPACITY;
    AtomicLong next = new AtomicLong();
    Supplier<Task> tasks =
        () -> {
          RangeBody body = bodies.get();
          return () -> {
            long start = next.getAndAdd(stride);
            long end = Math.min(rows, start + stride);
            for (long from = start; from < end; from += Batch.CAPACITY) {
              body.run((int) from, (int) Math.min(Batch.CAPACITY, end - from));
            }
            return end < rows ? Task.Progress.MORE : Task.Progress.DONE;
          };
        };
    Workers place = rows <= stride ? INLINE : this;
    place.run(Stream.generate(tasks).limit(place.workers()).toList());
  }
}
