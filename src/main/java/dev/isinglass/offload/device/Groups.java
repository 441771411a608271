package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;

/// The group of each row.
///
/// @param ids an `int` per row, from 0 up to but not including `count`. Kernels trust this range.
public record Groups(MemorySegment ids, int rows, int count) {
  public Groups {
    if (rows < 0 || count < 0 || (count == 0 && rows > 0)) {
      throw new IllegalArgumentException(count + " groups for " + rows + " rows");
    }
  }
}
