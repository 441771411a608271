package dev.isinglass.cluster;

/// When a query goes to the cluster, and in what portions. All are numbers of bytes.
///
/// @param minBytes what `auto` wants left to read after pruning
/// @param taskBytes the most that a task is given to read, unless one row group or bucket has more,
///     or its result is small anyway
/// @param broadcastBytes a join's stored side up to this size goes to every task whole
/// @param resultBytes the most that a task returns at once; more is fetched in pages of this size
/// @param memory what the tasks of one executor may hold off the heap
public record ClusterSettings(
    long minBytes, long taskBytes, long broadcastBytes, long resultBytes, long memory) {
  public static final ClusterSettings DEFAULT =
      new ClusterSettings(256L << 20, 128L << 20, 32L << 20, 8L << 20, 1L << 30);

  public ClusterSettings {
    if (minBytes < 0 || broadcastBytes < 0 || taskBytes < 1 || resultBytes < 1 || memory < 1) {
      throw new IllegalArgumentException(
          "The sizes of isinglass.spark cannot be negative, and only min-bytes and broadcast-bytes can be 0");
    }
  }

  /// The most that is broadcast for a join that cannot be partitioned instead.
  long largestBroadcast() {
    return Math.max(broadcastBytes, 64L << 20);
  }
}
