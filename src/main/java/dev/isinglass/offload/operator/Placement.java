package dev.isinglass.offload.operator;

import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.report.OffloadDecision;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Where one replaced operator is to run and, once it has, where it did.
public final class Placement {
  /// The last word on an operator, once its real size is known.
  @FunctionalInterface
  public interface Judge {
    Assignment judge(Shape shape);
  }

  /// The parts of a device operator's time.
  enum Stage {
    INPUT,
    IMPORT,
    KERNEL,
    EXPORT
  }

  private final OffloadDecision.Operator operator;
  private final Judge judge;
  private final boolean feedsUnspillable;
  private final Map<Stage, Long> nanos = new EnumMap<>(Stage.class);
  private OffloadDecision.Outcome outcome = OffloadDecision.Outcome.TAKEN;
  private Device device;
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

  /// The planner's choice, until the real size has been judged.
  public synchronized Device device() {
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

  /// Also moves the operator to the device that the verdict is about.
  synchronized Judgement judge(Shape shape) {
    Assignment assignment = judge.judge(shape);
    device = Objects.requireNonNull(assignment.device());
    return assignment.verdict();
  }

  /// A device's failure stays in the report, whatever happens to other rows afterwards.
  synchronized void record(OffloadDecision.Outcome result, String why) {
    if (outcome != OffloadDecision.Outcome.FALLBACK) {
      outcome = result;
      reason = why;
    }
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
