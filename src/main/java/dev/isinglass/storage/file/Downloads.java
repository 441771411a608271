package dev.isinglass.storage.file;

import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The bytes of remote files that one scan holds. No two downloads overlap: blocks that need the
/// same bytes, such as a coordinate or a chunk index, share them. Safe for many threads.
public final class Downloads implements AutoCloseable {
  /// A longer range is cut up, and arrives over several connections. With a buffer's padding this
  /// is still a block of 8 MiB.
  static final long LARGEST = (8 << 20) - 64;

  private static final long MOST_HELD = 256 << 20;

  private final Memory memory;
  private final Requester requester;
  private final Consumer<CompletableFuture<?>> waiter;
  private final Map<RemoteFile, NavigableMap<Long, Download>> byFile = new HashMap<>();

  /// Closing `parent` also gives up the requests.
  ///
  /// @param waiter waits for bytes that are needed and have not arrived
  public Downloads(Memory parent, Requester requester, Consumer<CompletableFuture<?>> waiter) {
    this.memory = parent.child();
    this.requester = requester;
    this.waiter = waiter;
  }

  public BlockBytes newBlock() {
    return new BlockBytes(this);
  }

  /// What the scan may hold ahead of its readers, and the most that one block may: an eighth of
  /// what all else leaves of the budget.
  public long allowance() {
    MemoryPool pool = memory.pool();
    return Math.clamp((pool.limit() - pool.used() + memory.used()) / 8, 0, MOST_HELD);
  }

  public long heldBytes() {
    return memory.used();
  }

  @Override
  public void close() {
    memory.close();
  }

  /// The download that has a position.
  synchronized @Nullable Download at(RemoteFile file, long position) {
    NavigableMap<Long, Download> ofFile = byFile.get(file);
    Map.Entry<Long, Download> before = ofFile == null ? null : ofFile.floorEntry(position);
    return before != null && position < before.getValue().to ? before.getValue() : null;
  }

  /// The bytes of a span that no download has.
  synchronized long missing(ByteRanges.Span span) {
    long bytes = span.to() - span.from();
    NavigableMap<Long, Download> ofFile = byFile.get(span.file());
    if (ofFile != null) {
      for (Download download : ofFile.headMap(span.to(), false).sequencedValues().reversed()) {
        if (download.to <= span.from()) {
          break;
        }
        bytes -= Math.min(download.to, span.to()) - Math.max(download.from, span.from());
      }
    }
    return bytes;
  }

  /// Begins at a position that no download has, and ends at `to` or earlier.
  synchronized Download start(RemoteFile file, long from, long to) {
    NavigableMap<Long, Download> ofFile = byFile.computeIfAbsent(file, _ -> new TreeMap<>());
    long next = Objects.requireNonNullElse(ofFile.higherKey(from), file.size());
    Download download =
        new Download(file, from, Math.min(Math.min(to, next), from + LARGEST), memory);
    ofFile.put(from, download);
    download.start(requester);
    return download;
  }

  synchronized void release(Download download) {
    if (--download.holders == 0) {
      NavigableMap<Long, Download> ofFile = Objects.requireNonNull(byFile.get(download.file));
      ofFile.remove(download.from);
      if (ofFile.isEmpty()) {
        byFile.remove(download.file);
      }
      download.free();
    }
  }

  void await(Download download) {
    if (!download.ended.isDone()) {
      waiter.accept(download.ended);
    }
  }
}
