package dev.isinglass.storage.file;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/// One range of a remote file, in a query's memory or on its way there.
///
/// A query that ends frees its memory whatever is still arriving. So the buffer is touched only
/// under the lock that freeing it takes, and a late copy fails instead of landing elsewhere.
final class Download {
  final RemoteFile file;
  final long from;
  final long to;

  /// Completes, and never exceptionally, when the bytes are there or cannot be had.
  final CompletableFuture<Boolean> ended;

  /// How many blocks hold it; guarded by its [Downloads].
  int holders;

  private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
  private final Memory memory;
  private final Buffer buffer;
  private volatile boolean freed;

  /// Takes the memory.
  ///
  /// @throws IsinglassException `LIMIT`
  Download(RemoteFile file, long from, long to, Memory parent) {
    this.file = file;
    this.from = from;
    this.to = to;
    this.ended = outcome.exceptionally(_ -> false);
    this.memory = parent.child();
    try {
      this.buffer = memory.buffer(to - from);
    } catch (IsinglassException noRoom) {
      memory.close();
      throw noRoom;
    }
    memory.onClose(() -> freed = true);
  }

  void start(Requester requester) {
    Thread.ofVirtual().name("isinglass-download").start(() -> fetch(requester));
  }

  private void fetch(Requester requester) {
    try {
      requester.stoppedBy(this::checkWanted).run(() -> file.download(from, length(), this::put));
      outcome.complete(true);
    } catch (RuntimeException | Error failure) {
      outcome.completeExceptionally(failure);
    }
  }

  private void checkWanted() {
    if (freed) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The bytes are no longer wanted");
    }
  }

  private void put(long offset, byte[] bytes, int count) {
    synchronized (memory) {
      checkWanted();
      buffer.copyFrom(bytes, 0, offset, count);
    }
  }

  long length() {
    return to - from;
  }

  /// Once it has ended, copies what it has from a position on and returns how much that was, or
  /// throws why it failed.
  long copy(long position, MemorySegment target) {
    if (outcome.isCompletedExceptionally()) {
      throw IsinglassException.from(outcome.exceptionNow());
    }
    long count = Math.min(target.byteSize(), to - position);
    synchronized (memory) {
      MemorySegment.copy(buffer.segment(), position - from, target, 0, count);
    }
    return count;
  }

  /// Also gives up the request.
  void free() {
    memory.close();
  }
}
