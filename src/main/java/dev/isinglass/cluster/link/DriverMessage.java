package dev.isinglass.cluster.link;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/// A message between the server and a driver. The driver schedules, shuffles and retries, and
/// understands none of the bytes that it moves.
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public sealed interface DriverMessage extends Serializable {
  /// The bucket of a task's last block, which is its summary.
  int SUMMARY = -1;

  // To the driver

  /// Comes first, and by the pipe so that no command line shows a secret.
  ///
  /// @param engine the path of a zip file with the engine's class path
  record Configure(Map<String, String> properties, String engine) implements DriverMessage {}

  /// Bytes that any later job may name.
  record Publish(String name, List<byte[]> blocks) implements DriverMessage {}

  /// Jobs that have the bytes already keep them.
  record Forget(String name) implements DriverMessage {}

  /// Starts a job.
  ///
  /// @param query its id, which with the stage's number is all that Spark's pages show of it
  /// @param names of the published bytes that its tasks may ask for
  /// @param buckets 0 to return the tasks' blocks; else they stay on the cluster, by bucket
  record Run(long job, String query, int stage, List<String> names, List<Work> tasks, int buckets)
      implements DriverMessage {}

  /// Stops a job, and lets its buckets go.
  record Release(long job) implements DriverMessage {}

  /// One task of a job.
  record Work(byte[] order, List<Read> reads) implements Serializable {}

  /// The blocks in an earlier job's buckets from `from` to before `to`: by bucket, then by the task
  /// that wrote them, then as they were written.
  record Read(long job, int from, int to) implements Serializable {}

  // To the server

  /// A task has succeeded. That is said again if its buckets are lost and it has to be run again.
  ///
  /// @param attempt from 0
  record Finished(long job, int task, int attempt, byte[] summary, List<byte[]> blocks)
      implements DriverMessage {}

  /// The cluster has given a job up.
  record Failed(long job, String reason) implements DriverMessage {}

  /// How many tasks the executors can run at once. It comes every second, as a sign of life.
  record Slots(int count) implements DriverMessage {}

  /// The driver is about to end.
  record Stopping(String reason) implements DriverMessage {}
}
