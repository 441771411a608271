package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.hash.Partitioner;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Cuts a task's rows into pages, in their order.
///
/// The server fetches them one by one, and the task may be run again in between. So the layout is a
/// digest of every row in its place: groups, for one, need not come in the same order twice.
final class PageWriter implements OutflowWriter {
  private final Outflow.Paged outflow;
  private final Blocks out;
  private final BlockPacker packer;
  private final Partitioner hasher;
  private final List<Integer> columns;
  private final long[] pageBytes;
  private int page;
  private long rows;
  private long digest;

  PageWriter(Outflow.Paged outflow, List<DataType> types, Memory memory, Blocks out) {
    this.outflow = outflow;
    this.out = out;
    this.packer = new BlockPacker(types, memory, this::write);
    this.hasher = new Partitioner(memory);
    this.columns = IntStream.range(0, types.size()).boxed().toList();
    this.pageBytes = new long[outflow.buckets()];
  }

  @Override
  public void accept(Batch batch) {
    int count = (int) Math.min(batch.size(), outflow.limit() - rows);
    var _ = hasher.partition(batch, columns);
    for (int row = 0; row < count; row++) {
      digest = 31 * digest + hasher.hashes()[row];
    }
    packer.append(batch, count);
    rows += count;
  }

  @Override
  public boolean wantsNoMore() {
    return rows == outflow.limit();
  }

  @Override
  public boolean drain() {
    packer.flush();
    return false;
  }

  @Override
  public TaskSummary.Written written() {
    long[] used = Arrays.copyOf(pageBytes, page + 1);
    return new TaskSummary.Written(rows, used, 31 * digest + Arrays.hashCode(used), false);
  }

  private void write(byte[] block) {
    if (pageBytes[page] >= outflow.pageBytes()) {
      if (page + 1 == pageBytes.length) {
        throw new IsinglassException(
            ErrorCode.LIMIT,
            "One task's result is over %d MiB; lower isinglass.spark.task-bytes, or set cluster=off"
                .formatted((pageBytes.length * outflow.pageBytes()) >> 20));
      }
      page++;
    }
    pageBytes[page] += block.length;
    out.add(page, block);
  }
}
