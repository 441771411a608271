package dev.isinglass.offload.calibration;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// One device's measurements on one machine.
///
/// @param version of this format
/// @param hardware as the device describes it
/// @param measured the day, in ISO 8601
public record Calibration(
    int version, String device, String hardware, String measured, List<Measurement> measurements) {
  public static final int VERSION = 1;

  /// Only a look at the rows shows an aggregate's groups, and handing it back then costs a fifth of
  /// the engine's time or more. So the device must have measured at most this share.
  private static final double WORTH_A_LOOK = 0.7;

  public Calibration {
    measurements = List.copyOf(measurements);
  }

  /// The measurement of this operator and kind of key whose size is closest.
  public Optional<Measurement> nearest(Shape shape) {
    return alike(shape)
        .min(Comparator.comparingDouble(measurement -> measurement.shape().distance(shape)));
  }

  /// Whether the device wins by far at about this many rows, for any number of groups up to the
  /// shape's.
  public boolean winsForSomeGroups(Shape shape) {
    return alike(shape)
        .flatMap(
            other ->
                nearest(
                    shape.withSize(shape.rows(), Math.min(shape.groups(), other.shape().groups())))
                    .stream())
        .anyMatch(measurement -> measurement.deviceShare() <= WORTH_A_LOOK);
  }

  private Stream<Measurement> alike(Shape shape) {
    return measurements.stream()
        .filter(
            other ->
                other.shape().operator() == shape.operator()
                    && other.shape().keys() == shape.keys());
  }
}
