package dev.isinglass.offload.device;

/// What is known about a device after discovery and its self-test.
public sealed interface DeviceStatus {
  /// The device passed its self-test.
  ///
  /// @param hardware what it runs on, for people: `2 threads, AVX2` or the GPU's name
  /// @param selfTest what the self-test compared, for people
  /// @param maxRows the most rows that a kernel takes, and the most pairs that a match writes
  /// @param maxBufferBytes the largest single allocation
  /// @param maxTotalBytes the most that all of the device's sessions can hold together
  /// @param readsEngineMemory whether kernels take any off-heap segment. Otherwise every segment
  ///     must be a buffer of the same session, or a slice of one.
  record Available(
      String hardware,
      String selfTest,
      int maxRows,
      long maxBufferBytes,
      long maxTotalBytes,
      boolean readsEngineMemory)
      implements DeviceStatus {}

  /// The device is missing or failed its self-test, and opens no session.
  record Unavailable(String reason) implements DeviceStatus {}
}
