package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.QueryContext;
import java.util.List;
import java.util.function.Function;

/// Turns a task's rows into blocks, as an [Outflow] asks. For one worker.
interface OutflowWriter {
  /// Takes each block with its bucket.
  interface Blocks {
    void add(int bucket, byte[] block);
  }

  /// The writer for a task, which is given by its place in its stage.
  static OutflowWriter of(
      Outflow outflow,
      List<DataType> types,
      int task,
      Function<String, List<byte[]>> published,
      QueryContext context,
      Blocks out) {
    Memory memory = context.memory();
    return switch (outflow) {
      case Outflow.Returned returned -> new ReturnWriter(returned, types, memory, out);
      case Outflow.Paged paged -> new PageWriter(paged, types, memory, out);
      case Outflow.Sampled(int rows) -> new SampleWriter(rows, types, memory, out);
      case Outflow.Hashed hashed -> BucketWriter.byHash(hashed, types, task, context, out);
      case Outflow.Ranged ranged ->
          BucketWriter.byRange(ranged, published.apply(ranged.bounds()), types, context, out);
    };
  }

  /// Takes a batch that is not empty.
  void accept(Batch batch);

  default boolean wantsNoMore() {
    return false;
  }

  /// After the last row: gives out some of the blocks that are held, and says whether more follow.
  boolean drain();

  TaskSummary.Written written();
}
