package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Requester;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Runs all the tasks of a stage as one job, and keeps the sizes of the buckets that they fill.
final class StageRun implements ClusterRun.Listener {
  private final ClusterRun run;
  private final int tasks;
  private final BiConsumer<TaskSummary, List<byte[]>> results;
  private final long[] bucketBytes;
  private final BitSet finished = new BitSet();
  private final CompletableFuture<StageRun> done = new CompletableFuture<>();
  private final long job;
  private long rows;
  private int failedTask = Integer.MAX_VALUE;
  private @Nullable IsinglassException failure;

  /// Starts the job.
  ///
  /// @param results takes what each task returns, in any order
  StageRun(ClusterRun run, ClusterStage stage, BiConsumer<TaskSummary, List<byte[]>> results) {
    this.run = run;
    this.tasks = stage.tasks();
    this.results = results;
    this.bucketBytes = new long[stage.outflow().buckets()];
    this.job = tasks == 0 ? -1 : run.start(stage, 0, tasks, this);
    if (tasks == 0) {
      done.complete(this);
    }
  }

  /// Runs a stage to its end, on the query's thread.
  ///
  /// @throws IsinglassException the error of the earliest task that has one
  static StageRun complete(
      ClusterRun run, ClusterStage stage, BiConsumer<TaskSummary, List<byte[]>> results) {
    StageRun ended =
        new Requester(run.context().cancellation()::check)
            .await(new StageRun(run, stage, results).done);
    if (ended.failure != null) {
      throw ended.failure;
    }
    return ended;
  }

  /// Completes with the last task, or with the last before one that has an error.
  CompletableFuture<StageRun> done() {
    return done;
  }

  @Nullable IsinglassException failure() {
    return failure;
  }

  long job() {
    return job;
  }

  long rows() {
    return rows;
  }

  long bytesIn(int bucket) {
    return bucketBytes[bucket];
  }

  DriverMessage.Read read(int from, int to) {
    return new DriverMessage.Read(job, from, tasks == 0 ? from : to);
  }

  void release() {
    run.release(job);
  }

  @Override
  public void finished(int task, TaskSummary summary, List<byte[]> blocks) {
    if (done.isDone()) {
      return;
    }
    finished.set(task);
    rows += summary.written().rows();
    long[] written = summary.written().bucketBytes();
    for (int bucket = 0; bucket < written.length; bucket++) {
      bucketBytes[bucket] += written[bucket];
    }
    results.accept(summary, blocks);
    if (summary.failure() != null && task < failedTask) {
      failedTask = task;
      failure = run.failureOf(summary);
    }
    if (finished.nextClearBit(0) >= Math.min(tasks, failedTask)) {
      done.complete(this);
    }
  }

  @Override
  public void failed(IsinglassException cause) {
    done.completeExceptionally(cause);
  }
}
