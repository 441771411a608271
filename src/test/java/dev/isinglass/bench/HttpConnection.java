package dev.isinglass.bench;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/// One kept-alive connection to the service, whose bodies go from the socket straight into Arrow's
/// buffers. The client shares the cores with what it measures, and the JDK's copies each byte
/// twice.
final class HttpConnection implements AutoCloseable {
  private final SocketChannel socket;
  private final BufferAllocator allocator;
  private final ByteBuffer buffered = ByteBuffer.allocateDirect(4096).flip();

  HttpConnection(int port, BufferAllocator allocator) throws IOException {
    this.socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    this.allocator = allocator;
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /// @param options as a query string
  Contender with(String options) {
    return sql -> new ArrowStreamReader(post(options, "", sql), allocator);
  }

  Contender as(String token) {
    return sql ->
        new ArrowStreamReader(post("", "Authorization: Bearer " + token + "\r\n", sql), allocator);
  }

  /// A query's result and report.
  byte[] json(String sql) throws IOException {
    try (Body answer = post("format=json", "", sql)) {
      return Channels.newInputStream(answer).readAllBytes();
    }
  }

  /// @param headers each with its line's end
  private Body post(String options, String headers, String sql) throws IOException {
    byte[] body = sql.getBytes(StandardCharsets.UTF_8);
    String head =
        "POST /query?%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n%sContent-Length: %d\r\n\r\n"
            .formatted(options, socket.socket().getPort(), headers, body.length);
    socket.write(
        ByteBuffer.allocate(head.length() + body.length)
            .put(head.getBytes(StandardCharsets.US_ASCII))
            .put(body)
            .flip());
    String status = line();
    long length = -1;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        length = Long.parseLong(header.substring(header.indexOf(':') + 1).strip());
      }
    }
    Body answer = new Body(length);
    if (!status.contains(" 200")) {
      throw new IOException(
          status
              + ": "
              + new String(Channels.newInputStream(answer).readAllBytes(), StandardCharsets.UTF_8));
    }
    return answer;
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (char next = nextByte(); next != '\n'; next = nextByte()) {
      line.append(next);
    }
    return line.toString().strip();
  }

  private char nextByte() throws IOException {
    if (!buffered.hasRemaining()) {
      fill(buffered.clear());
      buffered.flip();
    }
    return (char) buffered.get();
  }

  private int fill(ByteBuffer target) throws IOException {
    int count = socket.read(target);
    if (count < 0) {
      throw new EOFException("The service closed the connection");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /// A body of known length, or else a chunked one.
  private final class Body implements ReadableByteChannel {
    private boolean moreChunks;
    private long left;

    Body(long length) {
      moreChunks = length < 0;
      left = Math.max(0, length);
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
      if (left == 0 && moreChunks) {
        String size = line();
        left = Long.parseLong(size.isEmpty() ? line() : size, 16);
        moreChunks = left > 0 || !line().isEmpty();
      }
      if (left == 0) {
        return -1;
      }
      ByteBuffer part = target.slice().limit((int) Math.min(left, target.remaining()));
      if (buffered.hasRemaining()) {
        part.put(buffered.slice().limit(Math.min(part.remaining(), buffered.remaining())));
        buffered.position(buffered.position() + part.position());
      } else {
        fill(part);
      }
      left -= part.position();
      target.position(target.position() + part.position());
      return part.position();
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    /// Reads to the end, which leaves the connection ready for the next request.
    @Override
    public void close() throws IOException {
      while (read(ByteBuffer.allocate(64)) >= 0) {}
    }
  }
}
