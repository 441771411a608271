package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// Chooses where the ranges of a sort begin, from a stage that samples its keys. A poor sample
/// makes uneven tasks, and never a wrong order.
final class RangeBounds {
  private static final int MOST_SAMPLED_TASKS = 256;
  private static final int SAMPLES_PER_BUCKET = 32;

  /// The sample of one task that has this many rows.
  private record Taken(List<byte[]> blocks, long rows) {}

  private RangeBounds() {}

  /// Blocks for [Outflow.Ranged#bounds], with fewer rows than there are buckets.
  static List<byte[]> choose(
      Spread rows, Schema schema, List<SortKey> keys, int buckets, ClusterRun run) {
    if (buckets == 1) {
      return List.of();
    }
    List<Integer> columns = keys.stream().map(SortKey::column).toList();
    Schema sampled = schema.select(columns);
    List<Expr> values =
        columns.stream().<Expr>map(column -> new Expr.Column(column, schema.type(column))).toList();
    Spread some =
        rows.thinned(MOST_SAMPLED_TASKS).map(input -> new Project(input, values, sampled.names()));
    Outflow outflow =
        new Outflow.Sampled(
            Math.clamp((long) SAMPLES_PER_BUCKET * buckets / some.tasks(), 8, Batch.CAPACITY / 2));
    List<Taken> samples = new ArrayList<>();
    StageRun.complete(
            run,
            new ClusterStage(run, some, null, outflow),
            (summary, blocks) -> samples.add(new Taken(blocks, summary.written().rows())))
        .release();
    List<SortKey> order =
        IntStream.range(0, keys.size())
            .mapToObj(at -> new SortKey(at, keys.get(at).descending(), keys.get(at).nullsFirst()))
            .toList();
    try (Memory memory = run.context().memory().child()) {
      return quantiles(samples, sampled.types(), order, buckets, memory);
    }
  }

  private static List<byte[]> quantiles(
      List<Taken> samples, List<DataType> types, List<SortKey> order, int buckets, Memory memory) {
    RowBuffer all = new RowBuffer(types, false, memory);
    PieceCodec codec = new PieceCodec(types, memory);
    List<Double> weights = new ArrayList<>();
    for (Taken sample : samples) {
      sample.blocks().forEach(block -> all.append(codec.fromBlock(block)));
      int count = all.size() - weights.size();
      weights.addAll(Collections.nCopies(count, (double) sample.rows() / count));
    }
    List<byte[]> blocks = new ArrayList<>();
    BlockPacker packer = new BlockPacker(types, memory, blocks::add);
    SlicedBatch slice = new SlicedBatch(memory);
    Buffer sorted = Sorting.permutation(all, order, Workers.INLINE, memory);
    double perBucket = (double) samples.stream().mapToLong(Taken::rows).sum() / buckets;
    double before = 0;
    for (int rank = 0, bounds = 0; rank < all.size() && bounds + 1 < buckets; rank++) {
      int row = sorted.getInt(rank);
      if (before >= (bounds + 1) * perBucket) {
        packer.append(slice.slice(all, row, 1), 1);
        bounds++;
      }
      before += weights.get(row);
    }
    packer.flush();
    return blocks;
  }
}
