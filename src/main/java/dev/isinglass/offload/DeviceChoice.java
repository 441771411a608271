package dev.isinglass.offload;

import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.Measurement;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.operator.Assignment;
import dev.isinglass.offload.operator.Judgement;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The devices that a query may use, of which each operator gets the fastest that would take it.
///
/// @param all at least one, the presumed best first
record DeviceChoice(List<Candidate> all) {
  /// @param device null if there is none, in which case the policy takes nothing
  record Candidate(@Nullable Device device, Policy policy, @Nullable Calibration table) {
    private Optional<Double> shareOfEngineTime(Shape shape) {
      return Optional.ofNullable(table)
          .flatMap(measurements -> measurements.nearest(shape))
          .map(Measurement::deviceShare);
    }

    /// Without a measurement of both, the order of the devices stands.
    private boolean isFasterThan(Candidate other, Shape shape) {
      return shareOfEngineTime(shape)
          .flatMap(own -> other.shareOfEngineTime(shape).map(theirs -> own < theirs))
          .orElse(false);
    }
  }

  static DeviceChoice none(String reason) {
    return new DeviceChoice(List.of(new Candidate(null, new Policy.Never(reason), null)));
  }

  /// If no device takes the operator, the refusal is that of the one that came closest.
  ///
  /// @param shape the operator at its likeliest size; costly, and needed only to compare two
  ///     devices
  /// @param judge asks one device's policy
  Assignment choose(Supplier<Shape> shape, Function<Policy, Judgement> judge) {
    Candidate best = all.getFirst();
    Judgement verdict = judge.apply(best.policy());
    for (Candidate next : all.subList(1, all.size())) {
      Judgement other = judge.apply(next.policy());
      if (other.take() == verdict.take() ? next.isFasterThan(best, shape.get()) : other.take()) {
        best = next;
        verdict = other;
      }
    }
    return new Assignment(best.device(), verdict);
  }
}
