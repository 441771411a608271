package dev.isinglass.storage;

/// The rows of a row group from `from` up to, but without, `to`.
public record RowRange(long from, long to) {
  public RowRange {
    if (from < 0 || to < from) {
      throw new IllegalArgumentException("Rows " + from + " to " + to);
    }
  }

  public long size() {
    return to - from;
  }
}
