package dev.isinglass.offload.device;

/// Something that runs kernels. A device is safe to share between threads and queries.
public interface Device {
  /// `cpu` or `metal`.
  String name();

  /// Whether the device can be used, and its limits if so. Never changes.
  DeviceStatus status();

  /// Opens a session for one operator. Sessions are cheap, and independent of each other.
  ///
  /// @param checkpoint run on the calling thread between a kernel's dispatches. It cancels the
  ///     kernel by throwing, and what it throws reaches the kernel's caller unchanged.
  /// @throws DeviceException if the device is unavailable
  DeviceSession open(Runnable checkpoint) throws DeviceException;
}
