package dev.isinglass.offload.device;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// A session of either native device. It checks arguments, and keeps memory alive under kernels.
@SuppressWarnings("EnumOrdinal") // The enums' order is the contract with device.h.
final class NativeSession implements DeviceSession {
  private final long device;
  private final long session;
  private final int maxRows;
  private final Runnable checkpoint;

  /// Each buffer has an arena of its own, so that Java cannot touch it once it is freed.
  private final Map<Long, Arena> buffers = new ConcurrentHashMap<>();

  /// Kernels share the read lock; whatever frees memory takes the write lock.
  private final ReadWriteLock lifetime = new ReentrantReadWriteLock();

  private boolean closed;
  private long finalPeakBytes;

  NativeSession(long device, int maxRows, Runnable checkpoint) throws DeviceException {
    this.device = device;
    this.session = Bridge.openSession(device);
    this.maxRows = maxRows;
    this.checkpoint = checkpoint;
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // `release` or `close` closes the arena.
  public MemorySegment allocate(long bytes) throws DeviceException {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
    }
    try (var _ = enter(0)) {
      long address = Bridge.allocate(session, bytes);
      Arena arena = Arena.ofShared();
      buffers.put(address, arena);
      return MemorySegment.ofAddress(address).reinterpret(bytes, arena, null);
    }
  }

  @Override
  public void release(MemorySegment buffer) {
    lifetime.writeLock().lock();
    try {
      if (!buffer.scope().isAlive()) {
        return;
      }
      Arena arena = buffers.remove(buffer.address());
      if (arena == null) {
        throw new IllegalArgumentException("not a buffer of this session");
      }
      arena.close();
      Bridge.release(session, buffer.address());
    } finally {
      lifetime.writeLock().unlock();
    }
  }

  @Override
  public long scratchBytes(Kernel kernel, int rows, int secondSize) {
    return Bridge.scratchBytes(device, kernel.ordinal(), rows, secondSize);
  }

  @Override
  public long peakBytes() {
    lifetime.readLock().lock();
    try {
      return closed ? finalPeakBytes : Bridge.peakBytes(session);
    } finally {
      lifetime.readLock().unlock();
    }
  }

  @Override
  public void sort(Keys keys, MemorySegment permutation) throws DeviceException {
    int rows = keys.rows();
    try (var _ = enter(rows)) {
      Bridge.sort(session, checkpoint, Addresses.of(keys), rows, ints(permutation, rows));
    }
  }

  @Override
  public Groups group(Keys keys, MemorySegment ids, MemorySegment firstRows)
      throws DeviceException {
    int rows = keys.rows();
    try (var _ = enter(rows)) {
      long[] words = Addresses.of(keys);
      int count =
          Bridge.group(session, checkpoint, words, rows, ints(ids, rows), ints(firstRows, rows));
      return new Groups(ids, rows, count);
    }
  }

  @Override
  public void reduce(
      Reduction reduction,
      Groups groups,
      @Nullable MemorySegment values,
      @Nullable MemorySegment validity,
      MemorySegment results)
      throws DeviceException {
    if (values == null && reduction != Reduction.COUNT) {
      throw new IllegalArgumentException(reduction + " needs values");
    }
    int rows = groups.rows();
    try (var _ = enter(Math.max(rows, groups.count()))) {
      Bridge.reduce(
          session,
          checkpoint,
          reduction.ordinal(),
          ints(groups.ids(), rows),
          rows,
          groups.count(),
          values == null ? 0 : Addresses.of(values, rows, Long.BYTES),
          Addresses.ofBitmap(validity, rows),
          Addresses.of(results, groups.count(), reduction.resultBytes()));
    }
  }

  @Override
  public Matches match(MatchSide probe, MatchSide build) throws DeviceException {
    if (probe.keys().words().size() != build.keys().words().size()) {
      throw new IllegalArgumentException("the two sides' keys differ in their number of words");
    }
    int probeRows = probe.keys().rows();
    int buildRows = build.keys().rows();
    MemorySegment state = allocate(Bridge.matchStateBytes(probeRows, buildRows));
    try (var _ = enter(Math.max(probeRows, buildRows))) {
      long count =
          Bridge.match(session, checkpoint, describe(probe), describe(build), state.address());
      return new CountedMatches(state, probeRows, buildRows, count);
    } catch (DeviceException | RuntimeException failure) {
      release(state);
      throw failure;
    }
  }

  @Override
  public int select(Condition condition, int rows, MemorySegment selected) throws DeviceException {
    try (var _ = enter(rows)) {
      long[] program = Program.compile(condition, rows);
      return Bridge.select(session, checkpoint, program, rows, ints(selected, rows));
    }
  }

  @Override
  public void gather(
      int width, MemorySegment source, MemorySegment rows, int count, MemorySegment target)
      throws DeviceException {
    if (Integer.bitCount(width) != 1 || width < 0 || width > 16) {
      throw new IllegalArgumentException("cannot gather values of width " + width);
    }
    try (var _ = enter(count)) {
      Bridge.gather(
          session,
          checkpoint,
          width,
          Addresses.of(source, 0, width),
          Math.clamp(source.byteSize() / width, 0, Integer.MAX_VALUE),
          ints(rows, count),
          count,
          Addresses.of(target, count, width));
    }
  }

  @Override
  public void gatherBits(
      @Nullable MemorySegment source, MemorySegment rows, int count, MemorySegment target)
      throws DeviceException {
    long sourceRows = source == null ? Integer.MAX_VALUE : source.byteSize() * Byte.SIZE;
    try (var _ = enter(count)) {
      Bridge.gather(
          session,
          checkpoint,
          0,
          Addresses.ofBitmap(source, 0),
          Math.clamp(sourceRows, 0, Integer.MAX_VALUE),
          ints(rows, count),
          count,
          Addresses.ofBitmap(target, count));
    }
  }

  @Override
  public void close() {
    lifetime.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        finalPeakBytes = Bridge.peakBytes(session);
        buffers.values().forEach(Arena::close);
        buffers.clear();
        Bridge.closeSession(session);
      }
    } finally {
      lifetime.writeLock().unlock();
    }
  }

  /// Keeps the session and its buffers alive during a call over this many rows.
  private Call enter(long rows) throws DeviceException {
    if (rows > maxRows) {
      throw new DeviceException(rows + " rows are over the device's limit of " + maxRows);
    }
    lifetime.readLock().lock();
    Call call = lifetime.readLock()::unlock;
    if (closed) {
      call.close();
      throw new IllegalStateException("the device session is closed");
    }
    return call;
  }

  private static long ints(MemorySegment segment, long count) {
    return Addresses.of(segment, count, Integer.BYTES);
  }

  private static long[] describe(MatchSide side) {
    int rows = side.keys().rows();
    long validity = Addresses.ofBitmap(side.validity(), rows);
    return LongStream.concat(
            LongStream.of(rows, validity, side.keepUnmatched() ? 1 : 0),
            Arrays.stream(Addresses.of(side.keys())))
        .toArray();
  }

  private interface Call extends AutoCloseable {
    @Override
    void close();
  }

  private final class CountedMatches implements Matches {
    private final MemorySegment state;
    private final int probeSize;
    private final int buildSize;
    private final long count;

    CountedMatches(MemorySegment state, int probeSize, int buildSize, long count) {
      this.state = state;
      this.probeSize = probeSize;
      this.buildSize = buildSize;
      this.count = count;
    }

    @Override
    public long count() {
      return count;
    }

    @Override
    public void write(MemorySegment probeRows, MemorySegment buildRows) throws DeviceException {
      try (var _ = enter(count)) {
        Bridge.writeMatches(
            session,
            checkpoint,
            ints(state, 0),
            probeSize,
            buildSize,
            ints(probeRows, count),
            ints(buildRows, count));
      }
    }

    @Override
    public void close() {
      release(state);
    }
  }
}
