package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceSession;
import dev.isinglass.offload.device.DeviceStatus;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One operator's session on a device, with all that it allocates accounted to the query.
final class DeviceWork implements AutoCloseable {
  /// A call of a kernel.
  @FunctionalInterface
  interface Call<T> {
    T run(DeviceSession session) throws DeviceException;
  }

  @FunctionalInterface
  interface Action {
    void run(DeviceSession session) throws DeviceException;
  }

  private final Placement placement;
  private final DeviceStatus.Available limits;
  private final QueryContext context;
  private final Workers workers;
  private final Memory results;
  private final Memory inputs;
  private final SharedBuffers buffers;
  private final DeviceSession session;
  private long since = System.nanoTime();

  DeviceWork(Placement placement, SharedBuffers buffers, QueryContext context) {
    this(placement, buffers, context, context, context.memory());
  }

  private DeviceWork(
      Placement placement,
      SharedBuffers buffers,
      QueryContext context,
      Workers workers,
      Memory memory) {
    this.workers = workers;
    this.placement = placement;
    this.limits = buffers.limits();
    this.context = context;
    this.session = buffers.session();
    this.results = memory.child();
    this.inputs = results.child();
    this.buffers = buffers.retain();
    results.onClose(buffers::close);
  }

  /// The scope that lasts until the result is closed.
  Memory memory() {
    return results;
  }

  /// The scope that lasts until [#dropInputs].
  Memory scratch() {
    return inputs;
  }

  Placement placement() {
    return placement;
  }

  Workers workers() {
    return workers;
  }

  QueryContext context() {
    return context;
  }

  /// Work that one worker does on its own thread, and that ends with `scope`.
  DeviceWork part(Memory scope) {
    return new DeviceWork(placement, buffers, context, context.inline(), scope);
  }

  /// Charges the time since the last kernel as import.
  void endImport() {
    since = placement.charge(Placement.Stage.IMPORT, since);
  }

  /// Throws if the query has been cancelled.
  void checkpoint() {
    context.cancellation().check();
  }

  /// A buffer that the result may read.
  MemorySegment output(long bytes) throws DeviceException {
    return allocate(bytes, results);
  }

  /// A buffer that only kernels need.
  MemorySegment input(long bytes) throws DeviceException {
    return allocate(bytes, inputs);
  }

  /// The first `bytes` of an engine buffer, where the device can read them.
  MemorySegment share(Buffer buffer, long bytes) throws DeviceException {
    return buffers.reaches(buffer)
        ? buffer.segment()
        : input(bytes).copyFrom(buffer.segment().asSlice(0, bytes));
  }

  @Nullable MemorySegment validity(Vector column) throws DeviceException {
    return column.mayHaveNulls()
        ? share(column.validity(), 8L * Vector.words(column.size()))
        : null;
  }

  /// A column of numbers as 64-bit integers or doubles.
  MemorySegment widened(Vector column) throws DeviceException {
    if (column.layout().width() == 8) {
      return share(column.values(), 8L * column.size());
    }
    MemorySegment wide = input(8L * column.size());
    workers.forEachRange(
        column.size(), () -> (from, count) -> widen(column, from, from + count, wide));
    return wide;
  }

  private static void widen(Vector column, int from, int to, MemorySegment wide) {
    Buffer values = column.values();
    Layout layout = column.layout();
    for (int row = from; row < to; row++) {
      long bits =
          layout == Layout.INT32
              ? values.getInt(row)
              : layout == Layout.BYTE
                  ? values.getByte(row)
                  : Double.doubleToRawLongBits(values.getFloat(row));
      wide.setAtIndex(ValueLayout.JAVA_LONG, row, bits);
    }
  }

  /// The normalized keys of a batch's rows.
  Keys keys(Batch rows, List<SortKey> keys) throws DeviceException {
    return keys(words(rows, keys), rows.size());
  }

  /// Kernels want a word even when all rows tie.
  Keys keys(List<MemorySegment> words, int rows) throws DeviceException {
    return new Keys(words.isEmpty() ? List.of(input(8L * rows).fill((byte) 0)) : words, rows);
  }

  /// The words of [#keys], of which there are none when all rows tie.
  List<MemorySegment> words(Batch rows, List<SortKey> keys) throws DeviceException {
    try (Memory ranks = inputs.child()) {
      NormalizedKeys normalized = new NormalizedKeys(rows, keys, workers, ranks);
      List<MemorySegment> words = new ArrayList<>();
      for (int word = 0; word < normalized.words(); word++) {
        words.add(input(8L * rows.size()));
        normalized.write(word, words.getLast());
      }
      return words;
    }
  }

  /// Runs a kernel with its scratch memory accounted. All time between kernels counts as import.
  <T> T call(Kernel kernel, int rows, int secondSize, Call<T> call) throws DeviceException {
    endImport();
    long scratch = session.scratchBytes(kernel, rows, secondSize);
    checkFits(scratch);
    try (Memory scope = inputs.child()) {
      scope.reserve(scratch);
      return call.run(session);
    } finally {
      since = placement.charge(Placement.Stage.KERNEL, since);
    }
  }

  void run(Kernel kernel, int rows, int secondSize, Action action) throws DeviceException {
    call(
        kernel,
        rows,
        secondSize,
        device -> {
          action.run(device);
          return true;
        });
  }

  SharedBuffers buffers() {
    return buffers;
  }

  /// Frees what only the kernels needed.
  void dropInputs() {
    inputs.close();
  }

  /// Throws `LIMIT`, which hands the operator back, if a kernel could not write this many rows.
  void checkRows(long rows) {
    if (rows > limits.maxRows()) {
      throw new IsinglassException(
          ErrorCode.LIMIT, rows + " rows are more than the device's limit of " + limits.maxRows());
    }
  }

  @Override
  public void close() {
    results.close();
  }

  /// A buffer that kernels can use, until `scope` closes.
  MemorySegment allocate(long bytes, Memory scope) throws DeviceException {
    checkFits(bytes);
    if (bytes > limits.maxBufferBytes()) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "a buffer of " + bytes + " bytes is larger than the device's limit");
    }
    if (limits.readsEngineMemory()) {
      return scope
          .buffer(bytes)
          .segment(); // The pool's blocks are reused, so they cost no page faults.
    }
    scope.reserve(bytes);
    MemorySegment buffer = buffers.allocate(bytes);
    scope.onClose(() -> buffers.giveBack(buffer.address()));
    return buffer;
  }

  private void checkFits(long bytes) {
    if (bytes > limits.maxTotalBytes() - buffers.heldBytes()) {
      throw new IsinglassException(ErrorCode.LIMIT, "the work would exceed the device's memory");
    }
    // Some of the budget stays free, or this operator could make other queries fail.
    MemoryPool pool = context.memory().pool();
    if (context.shouldSpillBefore(bytes - pool.limit() / 8)) {
      throw new IsinglassException(ErrorCode.LIMIT, DeviceOperator.TOO_LARGE);
    }
  }
}
