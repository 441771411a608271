package dev.isinglass.offload.operator;

import java.lang.foreign.MemorySegment;

/// The row numbers that a kernel wrote, 32 bits each.
///
/// @param padded whether some may be `NO_ROW`, which stands for NULLs
record Picks(MemorySegment rows, int count, boolean padded) {
  MemorySegment range(int from, int length) {
    return rows.asSlice(4L * from, 4L * length);
  }
}
