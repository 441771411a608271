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

  public Calibration {
    measurements = List.copyOf(measurements);
  }

  /// The measurement of this operator and kind of key whose size is closest.
  public Optional<Measurement> nearest(Shape shape) {
    return alike(shape)
        .min(Comparator.comparingDouble(measurement -> measurement.shape().distance(shape)));
  }

  /// Whether the device wins at about this many rows for any number of groups up to the shape's.
  public boolean winsForSomeGroups(Shape shape) {
    return alike(shape)
        .flatMap(
            other ->
                nearest(
                    shape.withSize(shape.rows(), Math.min(shape.groups(), other.shape().groups())))
                    .stream())
        .anyMatch(Measurement::deviceWins);
  }

  private Stream<Measurement> alike(Shape shape) {
    return measurements.stream()
        .filter(
            other ->
                other.shape().operator() == shape.operator()
                    && other.shape().keys() == shape.keys());
  }
}
