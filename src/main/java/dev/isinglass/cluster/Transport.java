package dev.isinglass.cluster;

/// The way to a cluster's driver, which may come and go.
public interface Transport extends AutoCloseable {
  /// A driver that has executors. It may wait a bounded time for one.
  ///
  /// @param checkpoint throws to stop waiting
  /// @throws IsinglassException `UNAVAILABLE`, with the cause, if there is none
  DriverLink link(Runnable checkpoint);

  /// How many tasks could run at once now.
  int slots();

  @Override
  void close();
}
