package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Slice;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The rows that a stage returns, as a source with a split for each task.
///
/// Tasks are started only a window ahead of the reader, so a slow client holds the cluster back and
/// a LIMIT spares most of it. What has arrived is within the query's memory, and spills. A task's
/// error is thrown when the reader gets there, after that task's rows.
final class Gather implements Source {
  /// The window grows while it would hold no more than this, going by the largest task so far.
  private static final long WINDOW_BYTES = 64L << 20;

  private static final int WIDEST_WINDOW = 1024;

  /// What a task gave.
  private record Arrival(Source rows, @Nullable IsinglassException failure, Runnable release) {
    void close() {
      rows.close();
      release.run();
    }
  }

  private final ClusterRun run;
  private final ClusterStage stage;
  private final List<DataType> types;

  // These are guarded by the lock of `run`.
  private final Map<Integer, CompletableFuture<Arrival>> arrivals = new HashMap<>();
  private final List<Long> jobs = new ArrayList<>();
  private int started;
  private int window;
  private long largest = 1;
  private boolean closed;

  /// Starts nothing until it is read.
  ///
  /// @param stage with an [Outflow.Returned]
  Gather(ClusterRun run, ClusterStage stage, List<DataType> types) {
    this.run = run;
    this.stage = stage;
    this.types = types;
  }

  @Override
  public int splits() {
    return stage.tasks();
  }

  @Override
  public Cursor cursor(Memory memory) {
    return new Reader(memory);
  }

  @Override
  public void close() {
    synchronized (run) {
      closed = true;
      jobs.forEach(run::release);
      for (CompletableFuture<Arrival> arrival : arrivals.values()) {
        var _ = arrival.thenAccept(Arrival::close);
      }
      arrivals.clear();
    }
  }

  /// Starts more tasks once half of the window is behind the reader.
  private CompletableFuture<Arrival> await(int task) {
    int from;
    int to;
    CompletableFuture<Arrival> wanted;
    Wave wave;
    synchronized (run) {
      from = started;
      if (task + window / 2 >= started) {
        int slots = run.slots();
        int affordable =
            Math.clamp(WINDOW_BYTES / largest, 2 * slots, Math.max(4 * slots, WIDEST_WINDOW));
        window =
            window == 0
                ? (stage.outflow().mayStop() ? 1 : 4) * slots
                : Math.min(2 * window, affordable);
        started = Math.clamp((long) task + window, started, splits());
      }
      to = started;
      wave = new Wave(from, to);
      wanted = Objects.requireNonNull(arrivals.get(task));
    }
    if (from < to) {
      wave.start();
    }
    return wanted;
  }

  /// Runs a task again whose rows were too many to return, and leaves them on the cluster as pages.
  private CompletableFuture<Arrival> inPages(int task) {
    Outflow.Returned asked = (Outflow.Returned) stage.outflow();
    Outflow.Paged paged = new Outflow.Paged(asked.limit(), asked.mayStop(), asked.mostBytes());
    return CompletableFuture.supplyAsync(
            () -> startPaging(stage.again(task, paged)), Thread::startVirtualThread)
        .thenCompose(StageRun::done)
        .thenApply(
            written ->
                new Arrival(pages(written, paged.buckets()), written.failure(), written::release));
  }

  private StageRun startPaging(ClusterStage again) {
    StageRun paging = new StageRun(run, again, (_, _) -> {});
    synchronized (run) {
      jobs.add(paging.job());
      if (closed) {
        paging.release();
      }
    }
    return paging;
  }

  private Source pages(StageRun written, int most) {
    StoreScan scan =
        new StoreScan(
            new Store(0, false, false),
            new Schema(types.stream().map(type -> new Field("", type)).toList()),
            RowCount.UNKNOWN);
    List<Spread.Chore> chores =
        IntStream.range(0, most)
            .takeWhile(page -> written.bytesIn(page) > 0)
            .mapToObj(page -> Spread.Chore.reading(List.of(written.read(page, page + 1))))
            .toList();
    Spread rows = Spread.of(scan, List.of(new Inflow.Buckets(scan, 0, null)), chores);
    return new Gather(
        run, stage.sequel(rows, new Outflow.Returned(Sort.ALL, true, Long.MAX_VALUE)), types);
  }

  /// Some neighbouring tasks, which run as one job.
  private final class Wave implements ClusterRun.Listener {
    private final int first;
    private final List<CompletableFuture<Arrival>> awaited = new ArrayList<>();
    private int unfinished;
    private long job = -1;

    Wave(int from, int to) {
      this.first = from;
      this.unfinished = to - from;
      for (int task = from; task < to; task++) {
        awaited.add(new CompletableFuture<>());
        arrivals.put(task, awaited.getLast());
      }
    }

    void start() {
      try {
        long number = run.start(stage, first, first + awaited.size(), this);
        synchronized (run) {
          job = number;
          jobs.add(number);
          releaseIfOver();
        }
      } catch (RuntimeException failure) {
        failed(IsinglassException.from(failure));
      }
    }

    @Override
    public void finished(int task, TaskSummary summary, List<byte[]> blocks) {
      CompletableFuture<Arrival> arrival = awaited.get(task);
      largest = Math.max(largest, LongStream.of(summary.written().bucketBytes()).sum());
      if (summary.written().tooLarge()) {
        var _ =
            inPages(first + task)
                .whenComplete(
                    (rows, failure) -> {
                      if (failure == null) {
                        arrival.complete(rows);
                      } else {
                        arrival.completeExceptionally(failure);
                      }
                    });
      } else {
        Source rows = BlockPacker.unpack(blocks.iterator(), types, run.context());
        arrival.complete(new Arrival(rows, run.failureOf(summary), () -> {}));
      }
      unfinished--;
      releaseIfOver();
    }

    @Override
    public void failed(IsinglassException failure) {
      awaited.forEach(arrival -> arrival.completeExceptionally(failure));
    }

    private void releaseIfOver() {
      if (unfinished == 0 || closed) {
        run.release(job);
      }
    }
  }

  /// Walks through the splits of one task's rows after another.
  private final class Reader implements Cursor {
    private final Memory memory;
    private int task;
    private @Nullable CompletableFuture<Arrival> awaited;
    private @Nullable Memory scope;
    private @Nullable Cursor rows;
    private int split;

    Reader(Memory memory) {
      this.memory = memory;
    }

    @Override
    public void start(int number) {
      close();
      task = number;
      awaited = await(number);
    }

    @Override
    public @Nullable Batch next() {
      if (awaited == null) {
        return null;
      }
      if (!awaited.isDone()) {
        Slice.yieldUntil(awaited);
        return Batch.of(0);
      }
      if (awaited.isCompletedExceptionally()) {
        throw IsinglassException.from(awaited.exceptionNow());
      }
      Batch batch = rows == null ? null : rows.next();
      return batch != null ? batch : nextSplit(awaited.resultNow());
    }

    private @Nullable Batch nextSplit(Arrival arrival) {
      if (split < arrival.rows().splits()) {
        if (rows == null) {
          scope = memory.child();
          rows = arrival.rows().cursor(scope);
        }
        rows.start(split++);
        return Batch.of(0);
      }
      close();
      synchronized (run) {
        arrivals.remove(task);
      }
      arrival.close();
      if (arrival.failure() != null) {
        throw arrival.failure();
      }
      return null;
    }

    @Override
    public void close() {
      try (Memory _ = scope;
          Cursor _ = rows) {
        awaited = null;
        scope = null;
        rows = null;
        split = 0;
      }
    }
  }
}
