package dev.isinglass.offload.device;

/// A device could not do its work. The message names the cause.
///
/// The kernel's inputs are unchanged and its outputs undefined. The caller closes the session and
/// runs the engine's operator instead.
public final class DeviceException extends Exception {
  private static final long serialVersionUID = 1L;

  public DeviceException(String message) {
    super(message);
  }

  public DeviceException(String message, Throwable cause) {
    super(message, cause);
  }
}
