package dev.isinglass.offload;

/// How eagerly a query's operators move to a device.
public enum OffloadMode {
  /// Where the settings and the measured table say so.
  AUTO,
  /// Every shape that the device can run, at any size.
  ALL,
  OFF
}
