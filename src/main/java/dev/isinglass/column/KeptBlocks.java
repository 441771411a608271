package dev.isinglass.column;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/// Freed blocks whose contents are worth having again, each under a key that names those contents
/// for good. A block leaves while a query holds it, so none is ever shared. Guarded by its pool.
///
/// Contents are kept only from the second time that they are asked for, and displace only what has
/// lain unused for longer than they took to come again. So a scan that runs once keeps nothing, and
/// one that is larger than this keeps a steady part of itself.
final class KeptBlocks {
  private static final int MOST_SIGHTINGS = 1 << 15;

  /// @param freed the time, as a count of requests
  record Block(long address, long size, long freed) {}

  private final long capacity;
  private final LinkedHashMap<Object, Block> blocks = new LinkedHashMap<>();
  private final LinkedHashMap<Object, Long> sightings = new LinkedHashMap<>();
  private long bytes;
  private long requests;

  KeptBlocks(long capacity) {
    this.capacity = capacity;
  }

  long bytes() {
    return bytes;
  }

  boolean isOverfull() {
    return bytes > capacity;
  }

  @Nullable Block take(Object key) {
    requests++;
    Block block = blocks.remove(key);
    bytes -= block == null ? 0 : block.size();
    return block;
  }

  /// Notes that the key was missed, and says whether to keep its contents this time.
  boolean admits(Object key, long size) {
    Long seen = sightings.remove(key);
    sightings.put(key, requests);
    if (sightings.size() > MOST_SIGHTINGS) {
      sightings.pollFirstEntry();
    }
    return seen != null
        && size <= capacity
        && (bytes + size <= capacity || blocks.firstEntry().getValue().freed() < seen);
  }

  /// False if another block already has these contents.
  boolean add(Object key, long address, long size) {
    if (blocks.putIfAbsent(key, new Block(address, size, requests)) != null) {
      return false;
    }
    sightings.remove(key);
    bytes += size;
    return true;
  }

  Block removeOldest() {
    Block block = blocks.pollFirstEntry().getValue();
    bytes -= block.size();
    return block;
  }
}
