package dev.isinglass.http.query;

import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/// Direct buffers that the socket writes from without a further copy. They are large enough to
/// amortise a hand-over to the event loop, and small enough to still be in the cache when sent.
final class ResponseChunks {
  static final int BYTES = 256 << 10;

  private static final BlockingQueue<ByteBuffer> IDLE = new ArrayBlockingQueue<>(128);

  private ResponseChunks() {}

  static ByteBuffer take() {
    ByteBuffer idle = IDLE.poll();
    return idle == null ? ByteBuffer.allocateDirect(BYTES) : idle.clear();
  }

  /// Takes back a chunk that nothing reads any more. Past the pool's size it is left to the
  /// collector.
  static void recycle(ByteBuffer chunk) {
    var _ = IDLE.offer(chunk);
  }
}
