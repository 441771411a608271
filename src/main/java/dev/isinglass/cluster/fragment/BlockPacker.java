package dev.isinglass.cluster.fragment;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.KeptRows;
import dev.isinglass.exec.spill.PieceCodec;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Packs rows into blocks: a batch at most, in Arrow's layout, with dictionary codes spelled out.
/// For one worker.
public final class BlockPacker {
  private static final long BLOCK_BYTES = 1 << 20;

  private final Consumer<byte[]> blocks;
  private final PieceCodec codec;
  private final ByteEstimate estimate;
  private final Vector[] pending;
  private int pendingRows;
  private long pendingBytes;

  public BlockPacker(List<DataType> types, Memory memory, Consumer<byte[]> blocks) {
    this.blocks = blocks;
    this.codec = new PieceCodec(types, memory);
    this.estimate = new ByteEstimate(types.size());
    this.pending = Vector.allocate(types, memory);
  }

  /// Sets the rows of some blocks aside, in memory or on disk. Closing the source frees them.
  public static Source unpack(Iterator<byte[]> blocks, List<DataType> types, QueryContext context) {
    KeptRows rows = new KeptRows(types, context);
    try (Memory scratch = context.memory().child()) {
      PieceCodec codec = new PieceCodec(types, scratch);
      while (blocks.hasNext()) {
        context.cancellation().check();
        rows.append(codec.fromBlock(blocks.next()));
      }
    }
    return rows.read(rows::close);
  }

  /// Takes the first `count` rows of a batch that is not empty.
  public void append(Batch batch, int count) {
    long perRow = estimate.perRow(batch);
    int step = Math.clamp(BLOCK_BYTES / perRow, 1, Batch.CAPACITY);
    for (int from = 0; from < count; from += step) {
      int rows = Math.min(step, count - from);
      if (pendingRows + rows > Batch.CAPACITY || pendingBytes + rows * perRow > BLOCK_BYTES) {
        flush();
      }
      if (pendingRows == 0 && 2 * rows > step) {
        blocks.accept(codec.toBlock(batch, from, rows));
        continue;
      }
      for (int index = 0; index < pending.length; index++) {
        Copy.append(batch.column(index), from, rows, pending[index]);
      }
      pendingRows += rows;
      pendingBytes += rows * perRow;
    }
  }

  public void flush() {
    if (pendingRows > 0) {
      blocks.accept(codec.toBlock(Batch.of(pendingRows, pending), 0, pendingRows));
      Stream.of(pending).forEach(Vector::clear);
      pendingRows = 0;
      pendingBytes = 0;
    }
  }
}
