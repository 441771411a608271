package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceSession;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/// Some rows of an operator's input, as a range of a kernel's row numbers names them. The device
/// gathers values and dictionary codes if it can read them where they are; the host does the rest.
final class GatheredBatch extends LazyBatch {
  private final Batch input;
  private final MemorySegment order;
  private final Placement placement;
  private final int[] rows = new int[Batch.CAPACITY];
  private @Nullable DeviceSession device;
  private MemorySegment range = MemorySegment.NULL;

  GatheredBatch(Batch input, MemorySegment order, DeviceWork work, Memory memory) {
    super(memory);
    this.input = input;
    this.order = order;
    this.placement = work.placement();
    this.device = work.gatherer().orElse(null);
  }

  Batch of(int from, int count) {
    range = order.asSlice(4L * from, 4L * count);
    restart(count);
    return this;
  }

  @Override
  protected Vector compute(int index) {
    Vector source = input.column(index);
    Vector target = scratch(index, source.type());
    if (device != null && (source.layout().isFixed() || source.dictionary() != null)) {
      try {
        gather(device, source, target);
        return target;
      } catch (DeviceException failure) {
        device = null;
        placement.record(
            OffloadDecision.Outcome.FALLBACK,
            "the device failed while gathering: " + failure.getMessage());
      }
    }
    MemorySegment.copy(range, ValueLayout.JAVA_INT, 0, rows, 0, size());
    Copy.gather(source, rows, size(), target);
    return target;
  }

  private void gather(DeviceSession session, Vector source, Vector target) throws DeviceException {
    Vector dictionary = source.dictionary();
    if (dictionary == null) {
      target.reset(size());
    } else {
      target.resetCodes(size(), dictionary);
    }
    int width = source.layout().width();
    session.gather(
        width,
        source.values().segment().asSlice(0, (long) width * source.size()),
        range,
        size(),
        target.values().segment());
    if (source.mayHaveNulls()) {
      session.gatherBits(
          source.validity().segment().asSlice(0, 8L * Vector.words(source.size())),
          range,
          size(),
          target.trackNulls().segment());
    }
  }
}
