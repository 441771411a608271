package dev.isinglass.column;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/// The one budget that all queries share. Freed blocks are kept for reuse, within the same budget;
/// up to a quarter of it with their contents, as [KeptBlocks].
public final class MemoryPool implements AutoCloseable {
  private static final long SMALLEST_BLOCK = 256;

  /// Operators that can spill stop at this share, which leaves room for those that cannot.
  private static final double SPILL_AT = 0.75;

  private final AtomicLong announced = new AtomicLong();
  private final long limit;
  private final TreeMap<Long, ArrayDeque<Long>> idleBySize = new TreeMap<>();
  private final KeptBlocks kept;
  private long idle;
  private volatile long used;

  public MemoryPool(long limit) {
    if (limit <= 0) {
      throw new IllegalArgumentException("The memory limit must be positive, not " + limit);
    }
    this.limit = limit;
    this.kept = new KeptBlocks(limit / 4);
  }

  /// A new account, for one query.
  public Memory open() {
    return open(true);
  }

  /// As [#open()], for a query that may choose to leave kept contents alone.
  public Memory open(boolean recalls) {
    return new Memory(this, recalls);
  }

  public long limit() {
    return limit;
  }

  /// Bytes that queries hold now.
  public long used() {
    return used;
  }

  /// Bytes that no query holds, kept for reuse.
  public synchronized long idle() {
    return idle + kept.bytes();
  }

  /// Bytes that may still be taken before operators should spill.
  public long headroom() {
    return (long) (limit * SPILL_AT) - used - announced.get();
  }

  /// Returns the blocks kept for reuse to the system.
  public synchronized void trim() {
    evictDownTo(0);
  }

  @Override
  public void close() {
    trim();
  }

  /// Rounds up to one of four sizes per doubling, so that freed blocks find a new user.
  static long blockSize(long bytes) {
    long step = Math.max(SMALLEST_BLOCK, Long.highestOneBit(bytes) >> 2);
    return Math.ceilDiv(bytes, step) * step;
  }

  synchronized long takeBlock(long size) {
    ArrayDeque<Long> ready = idleBySize.get(size);
    if (ready != null) {
      idle -= size;
      used += size;
      return pop(size, ready);
    }
    reserve(size);
    long address = NativeHeap.allocate(size);
    if (address == 0) {
      release(size);
      throw new IsinglassException(
          ErrorCode.LIMIT, "The system refused " + size + " bytes of memory");
    }
    return address;
  }

  synchronized void returnBlock(long address, long size) {
    addIdle(address, size);
    used -= size;
  }

  /// The block of this size that was kept under the key, or 0.
  synchronized long recall(Object key, long size) {
    KeptBlocks.Block block = kept.take(key);
    if (block == null) {
      return 0;
    }
    if (block.size() != size) {
      addIdle(block.address(), block.size());
      return 0;
    }
    used += size;
    return block.address();
  }

  synchronized boolean wouldKeep(Object key, long size) {
    return kept.admits(key, size);
  }

  /// As [#returnBlock], keeping the contents.
  synchronized void keep(Object key, long address, long size) {
    used -= size;
    if (!kept.add(key, address, size)) {
      addIdle(address, size);
    }
    while (kept.isOverfull()) {
      forgetOldest();
    }
  }

  private void forgetOldest() {
    KeptBlocks.Block block = kept.removeOldest();
    addIdle(block.address(), block.size());
  }

  private void addIdle(long address, long size) {
    idleBySize.computeIfAbsent(size, _ -> new ArrayDeque<>()).push(address);
    idle += size;
  }

  synchronized void reserve(long bytes) {
    if (bytes > limit - used) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "The query needs more memory than the limit of %d MiB leaves; raise --memory or run fewer queries at once"
              .formatted(limit >> 20));
    }
    used += bytes;
    evictDownTo(limit - used);
  }

  synchronized void release(long bytes) {
    used -= bytes;
  }

  void addAnnounced(long bytes) {
    announced.addAndGet(bytes);
  }

  private void evictDownTo(long bytes) {
    while (idle + kept.bytes() > bytes) {
      // Whichever kind of block takes more room gives way.
      if (kept.bytes() > idle) {
        forgetOldest();
      }
      Map.Entry<Long, ArrayDeque<Long>> largest = idleBySize.lastEntry();
      long size = largest.getKey();
      NativeHeap.free(pop(size, largest.getValue()), size);
      idle -= size;
    }
  }

  private long pop(long size, ArrayDeque<Long> blocks) {
    long address = blocks.pop();
    if (blocks.isEmpty()) {
      idleBySize.remove(size);
    }
    return address;
  }
}
