package dev.isinglass.cluster.fragment;

import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.StoreScan;
import org.jspecify.annotations.Nullable;

/// Rows that reach a task from elsewhere.
public sealed interface Inflow {
  /// Where the plan reads them.
  StoreScan scan();

  /// The same rows for every task, published under a name.
  record Broadcast(StoreScan scan, String name) implements Inflow {}

  /// The task's own buckets of an earlier stage.
  ///
  /// @param read the position among the task's reads
  /// @param merged set if the buckets hold states of this aggregate, whose results the plan reads
  record Buckets(StoreScan scan, int read, @Nullable Aggregate merged) implements Inflow {}
}
