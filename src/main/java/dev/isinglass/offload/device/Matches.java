package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;

/// The pairs of an equi-join, counted but not yet written. It no longer reads the keys.
public interface Matches extends AutoCloseable {
  /// The exact number of pairs, which may be far more than can be written.
  long count();

  /// Writes an `int` per pair to each segment.
  ///
  /// Pairs are ordered by probe row, then build row. A kept probe row without a partner stands in
  /// its place, with [DeviceSession#NO_ROW] as its build row. Kept build rows without a partner
  /// come last, ascending, with `NO_ROW` as their probe row.
  ///
  /// @throws DeviceException also when there are more pairs than the device's `maxRows`
  void write(MemorySegment probeRows, MemorySegment buildRows) throws DeviceException;

  /// Frees the pairs' memory ahead of the session's end.
  @Override
  void close();
}
