package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/// The bytes of remote files that one block is read from. Its reader [names][#name] them on an I/O
/// thread, they are [fetched][#fetch], and only then does a worker decode them.
///
/// Naming is a matter of speed alone. Bytes that were not named, or that were too many to hold, are
/// fetched when they are read. Any thread may close it; one at a time may do the rest.
public final class BlockBytes implements AutoCloseable {
  private static final long SMALLEST_READ = 64 << 10;
  private static final long LEAST_HELD = 4 * SMALLEST_READ;

  /// Bounds the heap and the threads that a block of tiny chunks takes.
  private static final int MOST_SPANS = 4096;

  /// Its lock guards the fields below.
  private final Downloads downloads;

  private final ByteRanges named = new ByteRanges();

  /// The least recently read first.
  private final SequencedSet<Download> held = new LinkedHashSet<>();

  private final List<Object> kept = new ArrayList<>();
  private long heldBytes;
  private long mostHeld;
  private int spans = 1;
  private boolean closed;

  BlockBytes(Downloads downloads) {
    this.downloads = downloads;
    this.mostHeld = Math.max(LEAST_HELD, downloads.allowance());
  }

  /// Says that a range will be read.
  public void name(StoredFile file, long position, long length) {
    if (file instanceof RemoteFile remote) {
      synchronized (downloads) {
        named.add(remote, position, length);
      }
    }
  }

  /// Keeps metadata from being collected, and so from being read again by a worker.
  public void keep(Object metadata) {
    synchronized (downloads) {
      kept.add(metadata);
    }
  }

  /// What [#fetch] would add to the scan's memory, gaps between merged ranges included.
  public long missingBytes() {
    synchronized (downloads) {
      return named.spans().stream().mapToLong(downloads::missing).sum();
    }
  }

  /// Starts to fetch the named ranges, if the budget allows them all. The future never fails: a
  /// range that could not be had fails whoever reads it.
  public CompletableFuture<?> fetch() {
    synchronized (downloads) {
      List<ByteRanges.Span> wanted = named.spans();
      long bytes = wanted.stream().mapToLong(span -> span.to() - span.from()).sum();
      spans = Math.max(1, wanted.size());
      mostHeld = Math.max(LEAST_HELD, downloads.allowance());
      try {
        if (bytes <= mostHeld) {
          mostHeld = Math.max(mostHeld, heldBytes + bytes + LEAST_HELD);
          wanted.stream().limit(MOST_SPANS).forEach(this::holdAll);
        }
      } catch (IsinglassException noRoom) {
        if (noRoom.code() != ErrorCode.LIMIT) {
          throw noRoom;
        }
        releaseDownTo(0);
        mostHeld = LEAST_HELD;
      }
      return CompletableFuture.allOf(
          held.stream().map(download -> download.ended).toArray(CompletableFuture<?>[]::new));
    }
  }

  private void holdAll(ByteRanges.Span span) {
    for (long at = span.from(); at < span.to(); ) {
      checkOpen();
      Download known = downloads.at(span.file(), at);
      at = hold(known == null ? downloads.start(span.file(), at, span.to()) : known).to;
    }
  }

  /// Fills `target`, and waits if it must.
  void read(RemoteFile file, long position, MemorySegment target) {
    file.checkRange(position, target.byteSize());
    for (long done = 0; done < target.byteSize(); ) {
      Download download = holdAt(file, position + done, target.byteSize() - done);
      downloads.await(download);
      done += download.copy(position + done, target.asSlice(done));
    }
  }

  private Download holdAt(RemoteFile file, long position, long needed) {
    synchronized (downloads) {
      checkOpen();
      Download known = downloads.at(file, position);
      if (known != null) {
        return hold(known);
      }
      // The ranges of a block are read side by side, so each gets its share of the room.
      long share = Math.min(mostHeld / (2L * spans), named.endOf(file, position) - position);
      long length =
          Math.clamp(
              Math.max(share, needed), SMALLEST_READ, Math.min(Downloads.LARGEST, mostHeld / 2));
      releaseDownTo(mostHeld - length);
      return hold(downloads.start(file, position, position + length));
    }
  }

  private Download hold(Download download) {
    if (!held.contains(download)) {
      download.holders++;
      heldBytes += download.length();
    }
    held.addLast(download);
    return download;
  }

  private void releaseDownTo(long bytes) {
    while (heldBytes > bytes) {
      Download oldest = held.removeFirst();
      heldBytes -= oldest.length();
      downloads.release(oldest);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The block is no longer wanted");
    }
  }

  @Override
  public void close() {
    synchronized (downloads) {
      closed = true;
      kept.clear();
      releaseDownTo(0);
    }
  }
}
