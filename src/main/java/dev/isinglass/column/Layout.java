package dev.isinglass.column;

/// The few physical shapes that cover all SQL types. Kernels switch on these, not on [Kind].
public enum Layout {
  BYTE(1),
  INT32(4),
  INT64(8),
  /// Two's complement: the low word at index `2 * row`, the high word after it.
  INT128(16),
  FLOAT32(4),
  FLOAT64(8),
  /// 32-bit offsets into a byte buffer, or 32-bit codes into a dictionary: text, binary strings,
  /// and nested values, whose bytes [Items] reads.
  BYTES(4);

  private final int width;

  Layout(int width) {
    this.width = width;
  }

  /// Bytes per row in [Vector#values].
  public int width() {
    return width;
  }

  public boolean isFixed() {
    return this != BYTES;
  }
}
