package dev.isinglass.spark;

import dev.isinglass.cluster.link.DriverMessage;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.util.AccumulatorV2;

/// Brings the summary of a task that writes a shuffle, and so has no result, to the server. Spark
/// merges the accumulators only of tasks that succeed, as each does.
final class Summaries extends AccumulatorV2<DriverMessage, List<DriverMessage>> {
  private static final long serialVersionUID = 1;

  private volatile List<DriverMessage> held = List.of();

  @Override
  public boolean isZero() {
    return held.isEmpty();
  }

  @Override
  public Summaries copy() {
    Summaries copy = new Summaries();
    copy.held = held;
    return copy;
  }

  @Override
  public void reset() {
    held = List.of();
  }

  @Override
  public synchronized void add(DriverMessage summary) {
    held = Stream.concat(held.stream(), Stream.of(summary)).toList();
  }

  /// Runs in the driver.
  @Override
  public void merge(AccumulatorV2<DriverMessage, List<DriverMessage>> task) {
    task.value().forEach(SparkDriver::send);
  }

  @Override
  public List<DriverMessage> value() {
    return held;
  }
}
