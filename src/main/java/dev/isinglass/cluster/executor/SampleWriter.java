package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.RowBuffer;
import java.util.List;
import java.util.stream.IntStream;

/// Keeps every row, then every second, then every fourth, thinning what it has as it goes.
final class SampleWriter implements OutflowWriter {
  private final int wanted;
  private final List<DataType> types;
  private final Memory memory;
  private final Blocks out;
  private RowBuffer kept;
  private long stride = 1;
  private long rows;

  SampleWriter(int wanted, List<DataType> types, Memory memory, Blocks out) {
    this.wanted = wanted;
    this.types = types;
    this.memory = memory;
    this.out = out;
    this.kept = new RowBuffer(types, false, memory);
  }

  @Override
  public void accept(Batch batch) {
    for (long next = kept.size() * stride;
        next < rows + batch.size();
        next = kept.size() * stride) {
      kept.append(batch, (int) (next - rows), 1);
      if (kept.size() == 2 * wanted) {
        thin();
      }
    }
    rows += batch.size();
  }

  @Override
  public boolean drain() {
    if (kept.size() > 0) {
      BlockPacker packer = new BlockPacker(types, memory, block -> out.add(0, block));
      packer.append(kept, kept.size());
      packer.flush();
    }
    return false;
  }

  @Override
  public TaskSummary.Written written() {
    return new TaskSummary.Written(rows, new long[0], 0, false);
  }

  private void thin() {
    try (RowBuffer all = kept) {
      kept = new RowBuffer(types, false, memory);
      kept.append(all, IntStream.range(0, wanted).map(row -> 2 * row).toArray(), 0, wanted);
    }
    stride *= 2;
  }
}
