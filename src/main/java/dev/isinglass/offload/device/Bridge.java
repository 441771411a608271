package dev.isinglass.offload.device;

/// The JNI entry points of `bridge.cpp`. Devices, sessions and memory travel as addresses, which
/// the callers have checked; address 0 is an absent bitmap.
final class Bridge {
  private Bridge() {}

  static native long openCpu(int threads) throws DeviceException;

  /// An empty `runtimeLibrary` means the system's Objective-C runtime and Metal.
  static native long openMetal(String runtimeLibrary, long timeoutMillis) throws DeviceException;

  static native String hardware(long device);

  /// The most rows, the largest buffer, the most memory, and 1 if any memory can be read.
  static native long[] limits(long device);

  static native long scratchBytes(long device, int kernel, int rows, int secondSize);

  static native long openSession(long device) throws DeviceException;

  static native void closeSession(long session);

  static native long allocate(long session, long bytes) throws DeviceException;

  static native void release(long session, long address);

  static native long peakBytes(long session);

  static native void sort(
      long session, Runnable checkpoint, long[] words, int rows, long permutation)
      throws DeviceException;

  static native int group(
      long session, Runnable checkpoint, long[] words, int rows, long ids, long firstRows)
      throws DeviceException;

  static native void reduce(
      long session,
      Runnable checkpoint,
      int reduction,
      long ids,
      int rows,
      int groups,
      long values,
      long validity,
      long results)
      throws DeviceException;

  static native long matchStateBytes(int probeRows, int buildRows);

  /// Each side is its rows, its validity, 1 to keep unmatched rows, then its key words.
  static native long match(
      long session, Runnable checkpoint, long[] probe, long[] build, long state)
      throws DeviceException;

  static native void writeMatches(
      long session,
      Runnable checkpoint,
      long state,
      int probeRows,
      int buildRows,
      long probeTarget,
      long buildTarget)
      throws DeviceException;

  static native int select(
      long session, Runnable checkpoint, long[] program, int rows, long selected)
      throws DeviceException;

  /// Width 0 gathers bits.
  static native void gather(
      long session,
      Runnable checkpoint,
      int width,
      long source,
      int sourceRows,
      long rows,
      int count,
      long target)
      throws DeviceException;
}
