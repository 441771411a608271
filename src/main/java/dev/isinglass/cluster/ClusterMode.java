package dev.isinglass.cluster;

/// The `cluster` option of a query.
public enum ClusterMode {
  /// If enough is left to read after pruning.
  AUTO,
  /// Whatever can be distributed, however small.
  ALL,
  OFF
}
