package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.hash.Partitioner;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.plan.physical.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Spreads a task's rows over buckets by their values, spilling if it must, and then gives them out
/// bucket by bucket. Within a bucket they keep their order.
final class BucketWriter implements OutflowWriter {
  /// Leaves room for 2^24 tasks.
  private static final int ROW_BITS = 38;

  /// Writes the bucket of each row.
  private interface Chooser {
    void choose(Batch batch, int[] buckets);
  }

  private final Chooser chooser;
  private final UnaryOperator<Batch> extension;
  private final PartitionedRows held;
  private final PartitionedRows.Writer writer;
  private final Cursor reader;
  private final BlockPacker packer;
  private final int[] chosen = new int[Batch.CAPACITY];
  private final long[] bucketRows;
  private final long[] bucketBytes;

  /// The one being given out.
  private int bucket = -1;

  /// @param types those of the rows after `extension`
  private BucketWriter(
      int buckets,
      Chooser chooser,
      UnaryOperator<Batch> extension,
      List<DataType> types,
      QueryContext context,
      Blocks out) {
    this.chooser = chooser;
    this.extension = extension;
    this.held = new PartitionedRows(types, buckets, context);
    this.writer = held.writer();
    this.reader = held.cursor(context.memory());
    this.bucketRows = new long[buckets];
    this.bucketBytes = new long[buckets];
    this.packer =
        new BlockPacker(
            types,
            context.memory(),
            block -> {
              bucketBytes[bucket] += block.length;
              out.add(bucket, block);
            });
  }

  static BucketWriter byHash(
      Outflow.Hashed outflow, List<DataType> types, int task, QueryContext context, Blocks out) {
    Partitioner partitioner = new Partitioner(context.memory());
    Chooser chooser =
        (batch, buckets) -> {
          var _ = partitioner.partition(batch, outflow.keys());
          long[] hashes = partitioner.hashes();
          for (int row = 0; row < batch.size(); row++) {
            // Without the top byte, by which the task that reads the bucket may spill.
            buckets[row] = (int) Math.unsignedMultiplyHigh(hashes[row] << 8, outflow.buckets());
          }
        };
    return outflow.numbered()
        ? new BucketWriter(
            outflow.buckets(),
            chooser,
            numbering(task, types.size(), context.memory()),
            Stream.concat(types.stream(), Stream.of(DataType.BIGINT)).toList(),
            context,
            out)
        : new BucketWriter(outflow.buckets(), chooser, batch -> batch, types, context, out);
  }

  static BucketWriter byRange(
      Outflow.Ranged outflow,
      List<byte[]> boundBlocks,
      List<DataType> types,
      QueryContext context,
      Blocks out) {
    List<Integer> columns = outflow.keys().stream().map(SortKey::column).toList();
    List<DataType> keyTypes = columns.stream().map(types::get).toList();
    RowBuffer keys = new RowBuffer(keyTypes, false, context.memory());
    PieceCodec codec = new PieceCodec(keyTypes, context.memory());
    boundBlocks.forEach(block -> keys.append(codec.fromBlock(block)));
    // The keys stand where the task's rows have them.
    Vector[] placed = new Vector[types.size()];
    for (int key = 0; key < columns.size(); key++) {
      placed[columns.get(key)] = keys.column(key);
    }
    Batch bounds = Batch.of(keys.size(), placed);
    Chooser chooser =
        (batch, buckets) -> {
          for (int row = 0; row < batch.size(); row++) {
            buckets[row] = boundsReached(outflow.keys(), bounds, batch, row);
          }
        };
    return new BucketWriter(outflow.buckets(), chooser, batch -> batch, types, context, out);
  }

  @Override
  public void accept(Batch batch) {
    chooser.choose(batch, chosen);
    for (int row = 0; row < batch.size(); row++) {
      bucketRows[chosen[row]]++;
    }
    writer.append(extension.apply(batch), chosen);
  }

  @Override
  public boolean drain() {
    Batch piece = reader.next();
    if (piece != null) {
      packer.append(piece, piece.size());
      return true;
    }
    writer.finish();
    packer.flush();
    if (++bucket == bucketRows.length) {
      held.close();
      return false;
    }
    reader.start(bucket);
    return true;
  }

  @Override
  public TaskSummary.Written written() {
    return new TaskSummary.Written(
        LongStream.of(bucketRows).sum(), bucketBytes, Arrays.hashCode(bucketRows), false);
  }

  /// How many of the sorted bounds are at or before a row.
  private static int boundsReached(List<SortKey> keys, Batch bounds, Batch batch, int row) {
    int low = 0;
    for (int high = bounds.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Sorting.compare(keys, bounds, middle, batch, row) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static UnaryOperator<Batch> numbering(int task, int width, Memory memory) {
    Vector places = new Vector(DataType.BIGINT, memory);
    AtomicLong next = new AtomicLong((long) task << ROW_BITS);
    return batch -> {
      long first = next.getAndAdd(batch.size());
      places.reset(batch.size());
      for (int row = 0; row < batch.size(); row++) {
        places.values().setLong(row, first + row);
      }
      return Batch.appending(batch, width, () -> places);
    };
  }
}
