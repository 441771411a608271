package dev.isinglass.exec.join;

import dev.isinglass.column.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// What is known of some consecutive left rows from the blocks of right rows before this one. For
/// one worker.
final class Verdicts {
  private final Buffer all;
  private final boolean last;
  private long next;
  private long current;

  /// @param all a byte for each left row, zero to begin with
  /// @param last whether this is the last block, after which a row without a match has none
  Verdicts(Buffer all, long firstRow, boolean last) {
    this.next = firstRow;
    this.all = all;
    this.last = last;
  }

  boolean isLast() {
    return last;
  }

  /// Reads those of the next `count` rows.
  void load(byte[] verdicts, int count) {
    current = next;
    next += count;
    MemorySegment.copy(all.segment(), ValueLayout.JAVA_BYTE, current, verdicts, 0, count);
  }

  /// Writes back those that were loaded last.
  void save(byte[] verdicts) {
    all.copyFrom(verdicts, 0, current, (int) (next - current));
  }
}
