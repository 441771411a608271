package dev.isinglass.column;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// A scope that owns buffers and accounts them to one query. Closing it frees them all, and those
/// of its children, so nothing is reference-counted: whoever needs memory for a shorter time than
/// its caller opens a [#child]. Safe to share between threads; its buffers are not.
public final class Memory implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Memory.class.getName());

  private final MemoryPool pool;
  private final @Nullable Memory parent;
  private final Memory root;
  private final @Nullable BlockSource source;
  private final boolean recalls;
  private final Set<Memory> children = new HashSet<>();
  private final List<Buffer> buffers = new ArrayList<>();
  private final List<Runnable> cleanups = new ArrayList<>();
  private final List<Runnable> shrinkers = new ArrayList<>();
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private long reserved;

  /// Kept by the root alone, for the whole query.
  private final AtomicLong announced = new AtomicLong();

  private volatile CompletableFuture<?> reusable = CompletableFuture.completedFuture(null);
  private volatile boolean closed;

  Memory(MemoryPool pool, boolean recalls) {
    this(pool, null, null, recalls);
  }

  private Memory(
      MemoryPool pool, @Nullable Memory parent, @Nullable BlockSource source, boolean recalls) {
    this.recalls = recalls;
    this.pool = pool;
    this.parent = parent;
    this.source = source;
    this.root = parent == null ? this : parent.root;
  }

  public Memory child() {
    return child(source);
  }

  /// A child whose buffers, and those of its own children, come from `blocks` where that has any.
  public synchronized Memory child(@Nullable BlockSource blocks) {
    checkOpen();
    Memory child = new Memory(pool, this, blocks, recalls && blocks == null);
    children.add(child);
    return child;
  }

  /// A new buffer that holds nothing until it is grown.
  public synchronized Buffer buffer() {
    checkOpen();
    Buffer buffer = new Buffer(this);
    buffers.add(buffer);
    return buffer;
  }

  /// A new buffer of at least `bytes`, uninitialised.
  public Buffer buffer(long bytes) {
    return buffer().ensure(bytes);
  }

  /// Accounts memory that lives elsewhere (on the heap, on a device) until this scope closes.
  ///
  /// @throws IsinglassException `LIMIT`, when the budget does not cover it
  public synchronized void reserve(long bytes) {
    checkOpen();
    pool.reserve(bytes);
    reserved += bytes;
    count(bytes);
  }

  /// Says that this query is about to take `bytes` more, so that other queries do not count on the
  /// same room. What the query then takes is deducted, and the next call replaces this one.
  public void announce(long bytes) {
    pool.addAnnounced(bytes - root.announced.getAndSet(bytes));
  }

  /// Bytes that this query may still take before its operators should spill.
  public long headroom() {
    return pool.headroom() + root.announced.get();
  }

  /// Makes this scope close a resource, such as a spill file, that an operator's failure would
  /// leak. Closing the resource twice must be harmless.
  public synchronized void onClose(Runnable cleanup) {
    checkOpen();
    cleanups.add(cleanup);
  }

  /// Offers what this scope holds only to save time, such as a file's decompressed pages. Batches
  /// that are on loan must survive `release`.
  public synchronized void onShrink(Runnable release) {
    shrinkers.add(release);
  }

  /// Takes up those offers, here and in the children. Only for the one thread that uses them.
  public void shrink() {
    List<Runnable> own;
    List<Memory> open;
    synchronized (this) {
      own = closed ? List.of() : List.copyOf(shrinkers);
      open = List.copyOf(children);
    }
    own.forEach(Runnable::run);
    open.forEach(Memory::shrink);
  }

  /// Bytes held by this scope and its children.
  public long used() {
    return used.get();
  }

  public long peak() {
    return peak.get();
  }

  public MemoryPool pool() {
    return pool;
  }

  @Override
  public void close() {
    List<Memory> open;
    synchronized (this) {
      if (closed) {
        return;
      }
      open = List.copyOf(children);
      closed = true;
      buffers.forEach(Buffer::free);
      buffers.clear();
      pool.release(reserved);
      if (parent == null) {
        announce(0);
      }
      count(-reserved);
    }
    open.forEach(Memory::close);
    if (parent != null) {
      parent.forget(this);
    }
    for (Runnable cleanup : cleanups) {
      try {
        cleanup.run();
      } catch (RuntimeException failure) {
        // Thrown on, this would keep the scopes around it from closing.
        LOG.log(System.Logger.Level.WARNING, "A query's resource did not close", failure);
      }
    }
  }

  long takeBlock(long size) {
    checkOpen();
    long address = source instanceof BlockSource.Unbudgeted disk ? disk.take(size) : 0;
    if (address != 0) {
      return address;
    }
    address =
        source == null || source instanceof BlockSource.Unbudgeted
            ? pool.takeBlock(size)
            : takeFrom(source, size);
    count(size);
    return address;
  }

  /// The block that holds the key's contents, or 0.
  long recall(Object key, long size) {
    checkOpen();
    long address = recalls ? pool.recall(key, size) : 0;
    count(address == 0 ? 0 : size);
    return address;
  }

  boolean wouldKeep(Object key, long size) {
    return recalls && pool.wouldKeep(key, size);
  }

  /// As [#returnBlock], for a block whose contents the key names.
  void keep(Object key, long address, long size) {
    if (root.reusable.isDone()) {
      pool.keep(key, address, size);
      count(-size);
    } else {
      returnBlock(address, size);
    }
  }

  private long takeFrom(BlockSource blocks, long size) {
    pool.reserve(size);
    long address = blocks.take(size);
    if (address != 0) {
      return address;
    }
    pool.release(size);
    return pool.takeBlock(size);
  }

  private void free(long address, long size) {
    if (source != null && source.giveBack(address)) {
      pool.release(size);
    } else {
      pool.returnBlock(address, size);
    }
  }

  /// Keeps every block that this query frees from now on out of other queries' hands until `safe`
  /// completes, because a thread that could not be stopped may still write to it.
  public void quarantineUntil(CompletableFuture<?> safe) {
    root.reusable = CompletableFuture.allOf(root.reusable, safe);
  }

  void returnBlock(long address, long size) {
    if (source instanceof BlockSource.Unbudgeted disk && disk.owns(address)) {
      var _ = root.reusable.thenRun(() -> disk.giveBack(address));
      return;
    }
    if (root.reusable.isDone()) {
      free(address, size);
    } else {
      var _ = root.reusable.thenRun(() -> free(address, size));
    }
    count(-size);
  }

  private synchronized void forget(Memory child) {
    children.remove(child);
  }

  private void count(long bytes) {
    if (bytes > 0 && root.announced.get() > 0) {
      long before = root.announced.getAndUpdate(left -> Math.max(0, left - bytes));
      pool.addAnnounced(-Math.min(before, bytes));
    }
    for (Memory scope = this; scope != null; scope = scope.parent) {
      scope.peak.accumulateAndGet(scope.used.addAndGet(bytes), Math::max);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This memory scope is closed");
    }
  }
}
