package dev.isinglass.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/// Blocks for every task of a job. A few bytes travel with the job itself, which spares each
/// executor a round trip; more are broadcast.
record Published(@Nullable List<byte[]> few, @Nullable Broadcast<List<byte[]>> many)
    implements Serializable {
  private static final int FEW_BYTES = 16 << 10;

  static Published of(List<byte[]> blocks, SparkContext spark) {
    return blocks.stream().mapToLong(block -> block.length).sum() <= FEW_BYTES
        ? new Published(blocks, null)
        : new Published(null, spark.broadcast(blocks, FragmentRdd.anyClass()));
  }

  List<byte[]> blocks() {
    return many == null ? Objects.requireNonNull(few) : many.value();
  }
}
