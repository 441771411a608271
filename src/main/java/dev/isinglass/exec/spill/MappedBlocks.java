package dev.isinglass.exec.spill;

import dev.isinglass.column.BlockSource;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.QueryContext;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/// Blocks that are spill files, mapped into memory: how an operator that needs all of its rows at
/// hand outgrows the budget. Its code and its answers stay the same, and the system moves the
/// pages. That suits work that goes through its buffers mostly in order, and not a hash table.
public final class MappedBlocks implements BlockSource.Unbudgeted {
  /// How often the pages that were touched go back to the system's file cache. Until then they
  /// count as this process's.
  private static final Duration UNLOAD_EVERY = Duration.ofMillis(50);

  /// A smaller block is not worth a file.
  private static final long SMALLEST_BLOCK = 1 << 20;

  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(1 << 18);

  private record Block(Arena arena, MemorySegment bytes) {}

  private final QueryContext context;
  private final Map<Long, Block> blocks = new HashMap<>();
  private boolean unloading;

  private MappedBlocks(QueryContext context) {
    this.context = context;
  }

  /// A child of `parent` whose large buffers go to disk rather than take half of the headroom.
  public static Memory scope(Memory parent, QueryContext context) {
    return parent.child(new MappedBlocks(context));
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // The arena is closed when its block is given back.
  public long take(long size) {
    if (size < SMALLEST_BLOCK || !context.shouldSpillBefore(2 * size)) {
      return 0;
    }
    // The mapping keeps the file, which has no name, until the arena closes.
    try (FileChannel file = SpillFile.create(context)) {
      // Written out, so that a full disk is an error now and not a fault at some later store.
      while (file.position() < size) {
        context.cancellation().check();
        file.write(ZEROS.slice(0, (int) Math.min(ZEROS.capacity(), size - file.position())));
      }
      Arena arena = Arena.ofShared();
      MemorySegment bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
      context.decisions().addSpilledBytes(size);
      add(new Block(arena, bytes));
      return bytes.address();
    } catch (IOException failure) {
      throw SpillFile.cannotSpill(failure);
    }
  }

  @Override
  public synchronized boolean owns(long address) {
    return blocks.containsKey(address);
  }

  @Override
  public synchronized boolean giveBack(long address) {
    Block block = blocks.remove(address);
    if (block != null) {
      block.arena().close();
    }
    return block != null;
  }

  private synchronized void add(Block block) {
    blocks.put(block.bytes().address(), block);
    if (!unloading) {
      unloading = true;
      Thread.ofVirtual().name("isinglass-unload").start(this::unloadUntilEmpty);
    }
  }

  private synchronized void unloadUntilEmpty() {
    try {
      while (!blocks.isEmpty()) {
        wait(UNLOAD_EVERY.toMillis());
        blocks.values().forEach(block -> block.bytes().unload());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      unloading = false;
    }
  }
}
