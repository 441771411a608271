package dev.isinglass.offload.device;

/// What [DeviceSession#reduce] computes per group, from the rows whose value is present. Use
/// [#COUNT] to tell which groups had no value. The order matches `Reduction` in `device.h`.
public enum Reduction {
  /// A `long`. Reads no values.
  COUNT(8),
  /// The least unsigned 64-bit word, or all ones for no value.
  MIN(8),
  /// The greatest unsigned 64-bit word, or zero for no value.
  MAX(8),
  /// The exact sum of signed 64-bit values in 128-bit two's complement, low `long` first.
  SUM_LONG(16),
  /// The sum of doubles, within 1e-9 of the sum of their absolute values. It is NaN with a NaN or
  /// with both infinities, and otherwise the infinity that was present. A zero sum is `+0.0`. When
  /// the absolute values of finite inputs add up past the largest double, the sum may overflow.
  SUM_DOUBLE(8);

  private final int resultBytes;

  Reduction(int resultBytes) {
    this.resultBytes = resultBytes;
  }

  /// The bytes of one group's result.
  public int resultBytes() {
    return resultBytes;
  }
}
