package dev.isinglass.http.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/// A chunked response that goes no faster than its client reads.
///
/// The writer waits while [#WINDOW] chunks are unsent, and gives up if none goes in time. Once the
/// query is stopped it waits no more: the rest of the batch is queued, so that the stream still
/// ends with a well-placed error, and the query's thread returns to find that it was stopped.
final class StreamedDelivery extends Delivery {
  private static final int HELD_BYTES = 64 << 10;
  private static final int WINDOW = 6;
  private static final int MOST_CHUNKS_PAST_WINDOW = 128;

  /// How long a client has to read the error before its connection is closed regardless.
  private static final long ABORT_MILLIS = 10_000;

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Vertx vertx;
  private final Duration patience;
  private volatile boolean stopped;
  private final Semaphore window = new Semaphore(WINDOW);
  private ByteBuffer chunk = ResponseChunks.take();
  private String contentType = "";
  private int chunksPastWindow;
  private boolean committed;

  StreamedDelivery(HttpServerRequest request, Vertx vertx, Duration patience) {
    this.patience = patience;
    this.request = request;
    this.response = request.response();
    this.vertx = vertx;
  }

  @Override
  void stopWaiting() {
    stopped = true;
    window.release();
  }

  @Override
  void begin(String contentType) {
    this.contentType = contentType;
  }

  @Override
  public void write(MemorySegment bytes) {
    for (long done = 0; done < bytes.byteSize(); ) {
      if (!chunk.hasRemaining()) {
        send();
      }
      int length = (int) Math.min(chunk.remaining(), bytes.byteSize() - done);
      MemorySegment.copy(bytes, done, MemorySegment.ofBuffer(chunk), 0, length);
      chunk.position(chunk.position() + length);
      done += length;
    }
  }

  @Override
  void endBatch() {
    if (chunk.position() >= (committed ? 1 : HELD_BYTES)) {
      send();
    }
  }

  @Override
  boolean isCommitted() {
    return committed;
  }

  @Override
  boolean retract() {
    if (!committed) {
      chunk.clear();
    }
    return !committed;
  }

  @Override
  void complete() {
    if (!committed) {
      response.putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    }
    committed = true;
    handOver(response::end);
  }

  @Override
  void abandon() {
    if (!committed) {
      ResponseChunks.recycle(chunk);
      return;
    }
    ConnectionBase connection = (ConnectionBase) request.connection();
    // HttpConnection.close would wait for a client that may never read.
    long timer =
        vertx.setTimer(
            ABORT_MILLIS,
            _ -> {
              var _ = connection.channelHandlerContext().close();
            });
    handOver(response::write)
        .onComplete(
            _ -> {
              vertx.cancelTimer(timer);
              connection.close();
            });
  }

  private void send() {
    if (!committed) {
      committed = true;
      // nginx would otherwise spool the result to its own disk.
      response.putHeader("X-Accel-Buffering", "no");
      response.putHeader(HttpHeaders.CONTENT_TYPE, contentType).setChunked(true);
    }
    boolean inWindow = awaitWindow();
    if (!inWindow && ++chunksPastWindow > MOST_CHUNKS_PAST_WINDOW) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The client stopped reading the result");
    }
    ByteBuffer next = ResponseChunks.take();
    Future<Void> sent = handOver(response::write);
    chunk = next;
    if (inWindow) {
      sent.onComplete(_ -> window.release());
    }
  }

  @SuppressWarnings("deprecation") // The only way to give Vert.x 4 a buffer without a copy.
  private Future<Void> handOver(Function<Buffer, Future<Void>> writer) {
    ByteBuffer full = chunk.flip();
    return writer
        .apply(Buffer.buffer(Unpooled.wrappedBuffer(full)))
        .onComplete(_ -> ResponseChunks.recycle(full));
  }

  private boolean awaitWindow() {
    if (stopped) {
      return window.tryAcquire();
    }
    try {
      if (window.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        return true;
      }
    } catch (InterruptedException interrupt) {
      throw new IsinglassException(ErrorCode.CANCELLED, "The query was interrupted", interrupt);
    }
    throw new IsinglassException(
        ErrorCode.CANCELLED,
        "The client stopped reading the result for %d s (isinglass.limits.stalled-write)"
            .formatted(patience.toSeconds()));
  }
}
