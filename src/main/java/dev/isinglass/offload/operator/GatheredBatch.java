package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Some rows of an operator's input, as a range of a kernel's row numbers names them. The device
/// gathers the columns that it can, and the host the rest.
final class GatheredBatch extends LazyBatch {
  private final RowBuffer input;
  private final Picks picks;
  private final Placement placement;
  private final DeviceGather device;
  private final int[] rows = new int[Batch.CAPACITY];
  private final int[] presentRows = new int[Batch.CAPACITY];
  private boolean failed;
  private int from;

  GatheredBatch(RowBuffer input, Picks picks, DeviceWork work, Memory memory) {
    super(memory);
    this.input = input;
    this.picks = picks;
    this.placement = work.placement();
    this.device = new DeviceGather(input, picks, work, memory);
  }

  Batch of(int first, int count) {
    from = first;
    restart(count);
    return this;
  }

  @Override
  protected Vector compute(int index) {
    Vector source = input.column(index);
    Vector target = scratch(index, source.type());
    try {
      if (!failed && device.gather(index, from, size(), target)) {
        return target;
      }
    } catch (DeviceException failure) {
      failed = true;
      placement.record(
          OffloadDecision.Outcome.FALLBACK,
          "the device failed while gathering: " + failure.getMessage());
    }
    MemorySegment.copy(picks.range(from, size()), ValueLayout.JAVA_INT, 0, rows, 0, size());
    if (picks.padded()) {
      Copy.gatherOrNull(source, rows, size(), target, presentRows);
    } else {
      Copy.gather(source, rows, size(), target);
    }
    return target;
  }
}
