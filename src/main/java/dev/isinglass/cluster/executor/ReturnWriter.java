package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import java.util.ArrayList;
import java.util.List;

/// Holds a task's rows until it ends, since they are returned all or not at all.
final class ReturnWriter implements OutflowWriter {
  private final Outflow.Returned outflow;
  private final Blocks out;
  private final BlockPacker packer;
  private final List<byte[]> held = new ArrayList<>();
  private long rows;
  private long bytes;

  ReturnWriter(Outflow.Returned outflow, List<DataType> types, Memory memory, Blocks out) {
    this.outflow = outflow;
    this.out = out;
    this.packer = new BlockPacker(types, memory, this::hold);
  }

  @Override
  public void accept(Batch batch) {
    int count = (int) Math.min(batch.size(), outflow.limit() - rows);
    packer.append(batch, count);
    rows += count;
  }

  @Override
  public boolean wantsNoMore() {
    return rows == outflow.limit() || isTooLarge();
  }

  @Override
  public boolean drain() {
    packer.flush();
    if (!isTooLarge()) {
      held.forEach(block -> out.add(0, block));
    }
    held.clear();
    return false;
  }

  @Override
  public TaskSummary.Written written() {
    return new TaskSummary.Written(rows, new long[] {bytes}, 0, isTooLarge());
  }

  private void hold(byte[] block) {
    bytes += block.length;
    held.add(block);
  }

  private boolean isTooLarge() {
    return bytes > outflow.mostBytes();
  }
}
