package dev.isinglass.offload.device;

import dev.isinglass.offload.device.DeviceStatus.Available;
import dev.isinglass.offload.device.DeviceStatus.Unavailable;

/// A device of the native library, or the reason why it is missing. It lives as long as the
/// process.
final class NativeDevice implements Device {
  private final String name;
  private final DeviceStatus status;
  private final long handle;

  private NativeDevice(String name, DeviceStatus status, long handle) {
    this.name = name;
    this.status = status;
    this.handle = handle;
  }

  static Device available(String name, long handle, String selfTest) {
    long[] limits = Bridge.limits(handle);
    var status =
        new Available(
            Bridge.hardware(handle),
            selfTest,
            (int) limits[0],
            limits[1],
            limits[2],
            limits[3] != 0);
    return new NativeDevice(name, status, handle);
  }

  static Device unavailable(String name, DeviceException cause) {
    return new NativeDevice(name, new Unavailable(String.valueOf(cause.getMessage())), 0);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public DeviceStatus status() {
    return status;
  }

  @Override
  public DeviceSession open(Runnable checkpoint) throws DeviceException {
    return switch (status) {
      case Available available -> new NativeSession(handle, available.maxRows(), checkpoint);
      case Unavailable(String reason) ->
          throw new DeviceException(name + " is unavailable: " + reason);
    };
  }
}
