package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.RangeCursor;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.SeekableSource;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/// The rows that a device operator delivers, made a batch at a time from what its kernels wrote.
final class DeviceResult implements SeekableSource {
  static final int SPLIT_ROWS = 16 * Batch.CAPACITY;

  /// One worker's way to make the batch of `count` rows that starts at `from`.
  @FunctionalInterface
  interface Exporter {
    Batch export(int from, int count);
  }

  private final int rows;
  private final int width;
  private final DeviceWork work;
  private final Function<Memory, Exporter> exporters;

  /// Takes the work over.
  DeviceResult(int rows, int width, DeviceWork work, Function<Memory, Exporter> exporters) {
    this.rows = rows;
    this.width = width;
    this.work = work;
    this.exporters = exporters;
  }

  /// The rows of `input` that `order` names, 32 bits each.
  static DeviceResult picking(RowBuffer input, MemorySegment order, int count, DeviceWork work) {
    return new DeviceResult(
        count,
        input.width(),
        work,
        memory -> new GatheredBatch(input, new Picks(order, count, false), work, memory)::of);
  }

  @Override
  public int splits() {
    return Math.ceilDiv(rows, SPLIT_ROWS);
  }

  @Override
  public long rows(int split) {
    return Math.min(SPLIT_ROWS, rows - split * SPLIT_ROWS);
  }

  @Override
  public RangeCursor cursor(Memory memory) {
    Exporter exporter = exporters.apply(memory);
    return new RangeCursor(SPLIT_ROWS, rows) {
      @Override
      protected Batch read(int from, int count) {
        long start = System.nanoTime();
        Batch batch = exporter.export(from, count);
        for (int column = 0; column < width; column++) {
          var _ = batch.column(column); // Made now, so that the time is the export's.
        }
        work.placement().charge(Placement.Stage.EXPORT, start);
        return batch;
      }
    };
  }

  @Override
  public void close() {
    work.close();
  }
}
