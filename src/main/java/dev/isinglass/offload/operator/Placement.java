package dev.isinglass.offload.operator;

import dev.isinglass.offload.device.Device;
import dev.isinglass.report.OffloadDecision;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Where one replaced operator is to run and, once it has, where it did.
public final class Placement {
  /// The last word on an operator, once its real size is known.
  @FunctionalInterface
  public interface Judge {
    /// Decides for an input of this size.
    ///
    /// @param groups estimated, for an aggregate; the right input's rows, for a join; else 1
    Verdict judge(long rows, long groups);
  }

  /// The parts of a device operator's time.
  enum Stage {
    INPUT,
    IMPORT,
    KERNEL,
    EXPORT
  }

  private final OffloadDecision.Operator operator;
  private final Device device;
  private final Judge judge;
  private final boolean feedsUnspillable;
  private final Map<Stage, Long> nanos = new EnumMap<>(Stage.class);
  private OffloadDecision.Outcome outcome = OffloadDecision.Outcome.TAKEN;
  private String reason;
  private OffloadDecision.@Nullable Groups groups;

  /// @param feedsUnspillable whether an operator that cannot spill reads this one's rows
  public Placement(
      OffloadDecision.Operator operator,
      Device device,
      String reason,
      Judge judge,
      boolean feedsUnspillable) {
    this.feedsUnspillable = feedsUnspillable;
    this.operator = operator;
    this.device = device;
    this.reason = reason;
    this.judge = judge;
  }

  public Device device() {
    return device;
  }

  public synchronized OffloadDecision decision() {
    OffloadDecision.Millis millis =
        nanos.isEmpty()
            ? null
            : new OffloadDecision.Millis(
                millis(Stage.INPUT),
                millis(Stage.IMPORT),
                millis(Stage.KERNEL),
                millis(Stage.EXPORT));
    return new OffloadDecision(operator, outcome, device.name(), reason, groups, millis);
  }

  boolean feedsUnspillable() {
    return feedsUnspillable;
  }

  Verdict judge(long rows, long groupCount) {
    return judge.judge(rows, groupCount);
  }

  synchronized void record(OffloadDecision.Outcome result, String why) {
    outcome = result;
    reason = why;
  }

  synchronized void record(OffloadDecision.Groups estimate) {
    groups = estimate;
  }

  /// Adds the time since `start`, a reading of `System.nanoTime`, and returns the present reading.
  synchronized long charge(Stage stage, long start) {
    long now = System.nanoTime();
    nanos.merge(stage, now - start, Long::sum);
    return now;
  }

  private double millis(Stage stage) {
    return TimeUnit.NANOSECONDS.toMicros(nanos.getOrDefault(stage, 0L)) / 1000.0;
  }
}
