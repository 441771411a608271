package dev.isinglass.offload.calibration;

import java.util.Locale;
import java.util.Objects;

/// The median times of one shape, from the first row read to the last row delivered.
public record Measurement(Shape shape, double engineMillis, double deviceMillis) {
  /// The share of the other's time under which a side has clearly won.
  private static final double CLEAR_MARGIN = 0.92;

  public Measurement {
    Objects.requireNonNull(shape, "a measurement needs a shape");
    if (!(engineMillis > 0 && deviceMillis > 0)) {
      throw new IllegalArgumentException("measured times must be positive");
    }
  }

  /// The device's time over the engine's, which unlike a time can be compared between tables.
  public double deviceShare() {
    return deviceMillis / engineMillis;
  }

  public boolean deviceWins() {
    return deviceMillis < engineMillis * CLEAR_MARGIN;
  }

  public boolean engineWins() {
    return engineMillis < deviceMillis * CLEAR_MARGIN;
  }

  /// For a decision's reason.
  public String describe() {
    String second =
        switch (shape.operator()) {
          case AGGREGATE -> " in " + shape.groups() + " groups";
          case JOIN -> " against " + shape.groups();
          case SORT, TOP_K, FILTER -> "";
        };
    return String.format(
        Locale.ROOT,
        "measured at %d rows%s with %s values, the device takes %.2f of the engine's time",
        shape.rows(),
        second,
        shape.keys().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        deviceShare());
  }
}
