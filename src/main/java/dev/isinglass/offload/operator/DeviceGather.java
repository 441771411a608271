package dev.isinglass.offload.operator;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceSession;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One worker's gathering on a device: of fixed-width values, dictionary codes and their NULLs.
///
/// The `cpu` device writes straight into a batch. A GPU cannot, and each call is a round trip, so
/// it gathers the rest of the split into a shared buffer, from which the batches are copied.
final class DeviceGather {
  /// All workers' staged rows of one input take at most one part in this many of the budget.
  private static final int BUDGET_PARTS = 16;

  /// The gathered rows `from..to` of one column.
  private static final class Staged {
    final MemorySegment values;
    final MemorySegment validity;
    int from;
    int to;

    Staged(MemorySegment values, MemorySegment validity) {
      this.values = values;
      this.validity = validity;
    }
  }

  private final RowBuffer input;
  private final Picks picks;
  private final DeviceWork work;
  private final Memory memory;
  private final DeviceSession session;
  private final @Nullable Staged[] staged;
  private final int stagedRows;
  private boolean hasRoom;

  DeviceGather(RowBuffer input, Picks picks, DeviceWork work, Memory memory) {
    this.input = input;
    this.picks = picks;
    this.work = work;
    this.memory = memory;
    this.session = work.buffers().session();
    this.staged = new Staged[input.width()];
    this.stagedRows = Math.min(picks.count(), DeviceResult.SPLIT_ROWS);
    long rowBytes =
        IntStream.range(0, input.width()).mapToLong(i -> input.column(i).layout().width()).sum();
    this.hasRoom =
        rowBytes * stagedRows * work.workers().workers() <= memory.pool().limit() / BUDGET_PARTS;
  }

  /// Fills `target` with a range of the picked rows of a column, or returns false to leave that to
  /// the host.
  ///
  /// @param from a multiple of 64
  boolean gather(int column, int from, int count, Vector target) throws DeviceException {
    Vector source = input.column(column);
    if (!canRead(source)) {
      return false;
    }
    if (work.buffers().limits().readsEngineMemory()) {
      prepare(target, source, count);
      MemorySegment validity =
          hasNulls(source) ? target.trackNulls().segment() : MemorySegment.NULL;
      run(source, from, count, target.values().segment(), validity);
      return true;
    }
    Staged rows = stage(column);
    if (rows == null) {
      return false;
    }
    if (from < rows.from || from + count > rows.to) {
      int length = Math.min(picks.count() - from, stagedRows - from % DeviceResult.SPLIT_ROWS);
      run(source, from, length, rows.values, rows.validity);
      rows.from = from;
      rows.to = from + length;
    }
    prepare(target, source, count);
    long width = source.layout().width();
    int skipped = from - rows.from;
    MemorySegment.copy(rows.values, width * skipped, target.values().segment(), 0, width * count);
    if (hasNulls(source)) {
      MemorySegment.copy(
          rows.validity, skipped / 8, target.trackNulls().segment(), 0, Math.ceilDiv(count, 8));
    }
    return true;
  }

  private boolean canRead(Vector source) {
    return source.size() > 0
        && (source.layout().isFixed() || source.dictionary() != null)
        && work.buffers().reaches(source.values())
        && (!source.mayHaveNulls() || work.buffers().reaches(source.validity()));
  }

  private boolean hasNulls(Vector source) {
    return source.mayHaveNulls() || picks.padded();
  }

  /// Null if memory is short.
  private @Nullable Staged stage(int column) throws DeviceException {
    if (staged[column] == null && hasRoom) {
      long bitmapBytes = 8L * Vector.words(stagedRows);
      long valueBytes = (long) input.column(column).layout().width() * stagedRows;
      try {
        MemorySegment both = work.allocate(bitmapBytes + valueBytes, memory);
        staged[column] = new Staged(both.asSlice(bitmapBytes), both.asSlice(0, bitmapBytes));
      } catch (IsinglassException failure) {
        if (failure.code() != ErrorCode.LIMIT) {
          throw failure;
        }
        hasRoom = false;
      }
    }
    return staged[column];
  }

  private static void prepare(Vector target, Vector source, int count) {
    Vector dictionary = source.dictionary();
    if (dictionary == null) {
      target.reset(count);
    } else {
      target.resetCodes(count, dictionary);
    }
  }

  private void run(Vector source, int from, int count, MemorySegment values, MemorySegment validity)
      throws DeviceException {
    int width = source.layout().width();
    MemorySegment rows = picks.range(from, count);
    MemorySegment all = source.values().segment().asSlice(0, (long) width * source.size());
    session.gather(width, all, rows, count, values);
    if (hasNulls(source)) {
      MemorySegment present =
          source.mayHaveNulls()
              ? source.validity().segment().asSlice(0, 8L * Vector.words(source.size()))
              : null;
      session.gatherBits(present, rows, count, validity);
    }
  }
}
