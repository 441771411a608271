package dev.isinglass.offload.device;

/// Names a kernel to [DeviceSession#scratchBytes]. The order matches `Kernel` in `device.h`.
public enum Kernel {
  SORT,
  GROUP,
  /// The second size is the number of groups.
  REDUCE,
  /// The first size is the probe side's rows, the second the build side's. The figure includes what
  /// [Matches] holds until it is closed, and its `write`.
  MATCH,
  SELECT,
  GATHER
}
