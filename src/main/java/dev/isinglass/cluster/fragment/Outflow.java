package dev.isinglass.cluster.fragment;

import dev.isinglass.plan.physical.SortKey;
import java.util.List;

/// Where a task's rows go.
public sealed interface Outflow {
  /// 0 if the rows go to the server.
  default int buckets() {
    return 0;
  }

  /// Whether a LIMIT may stop before the last row.
  default boolean mayStop() {
    return false;
  }

  /// To the server, in their order. A task with more than `mostBytes` gives up, and says so.
  ///
  /// @param limit the task stops after this many rows
  record Returned(long limit, boolean mayStop, long mostBytes) implements Outflow {}

  /// To buckets in their order, a new one after each `pageBytes`: for what was too large to return.
  record Paged(long limit, boolean mayStop, long pageBytes) implements Outflow {
    @Override
    public int buckets() {
      return 1 << 12;
    }
  }

  /// To the server, but only evenly spaced ones: between `rows` and twice as many.
  record Sampled(int rows) implements Outflow {}

  /// To buckets, by a hash of the keys' values.
  ///
  /// @param numbered appends a BIGINT that orders the rows of all tasks as they were
  record Hashed(List<Integer> keys, int buckets, boolean numbered) implements Outflow {}

  /// To buckets that follow one another in the keys' order. Rows that tie stay together.
  ///
  /// @param bounds names published rows with a column for each key: the first of each bucket after
  ///     the first
  record Ranged(List<SortKey> keys, int buckets, String bounds) implements Outflow {}
}
