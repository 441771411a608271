package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.index.IndexSnapshot;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/// Runs of consecutive blocks, each with a tag. The blocks in them are numbered from 0. Once they
/// are many, they are kept off the heap.
final class BlockRuns {
  private static final long FIRST_BLOCK = 0;
  private static final long FIRST_NUMBER = 8;
  private static final long TAG = 12;
  private static final long BYTES = 16;
  private static final int MOST_ON_HEAP = 4096;

  private MemorySegment runs = MemorySegment.ofArray(new long[16]);
  private int count;
  private int size;
  private long end = -1;

  /// Adds the blocks from `from` up to `to`, which come after all before.
  void add(long from, long to, int tag) {
    if (to - from > Integer.MAX_VALUE / 2 - size) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A scan cannot read more than a billion row groups");
    }
    if (from != end || tag(count - 1) != tag) {
      if (count * BYTES == runs.byteSize()) {
        MemorySegment larger =
            count < MOST_ON_HEAP
                ? MemorySegment.ofArray(new long[4 * count])
                : Arena.ofAuto().allocate(2 * runs.byteSize(), Long.BYTES);
        runs = larger.copyFrom(runs);
      }
      runs.set(ValueLayout.JAVA_LONG, count * BYTES + FIRST_BLOCK, from);
      runs.set(ValueLayout.JAVA_INT, count * BYTES + FIRST_NUMBER, size);
      runs.set(ValueLayout.JAVA_INT, count * BYTES + TAG, tag);
      count++;
    }
    size += (int) (to - from);
    end = to;
  }

  /// Of blocks.
  int size() {
    return size;
  }

  int runOf(int number) {
    Objects.checkIndex(number, size);
    return IndexSnapshot.lastWhere(count, run -> firstNumber(run) <= number);
  }

  long block(int run, int number) {
    return runs.get(ValueLayout.JAVA_LONG, run * BYTES + FIRST_BLOCK) + number - firstNumber(run);
  }

  int tag(int run) {
    return runs.get(ValueLayout.JAVA_INT, run * BYTES + TAG);
  }

  private int firstNumber(int run) {
    return runs.get(ValueLayout.JAVA_INT, run * BYTES + FIRST_NUMBER);
  }
}
