package dev.isinglass.postgres.wire;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntConsumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/// The socket of one client. One thread reads and writes it; any may close it.
public final class ClientLink implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int WRITE_BYTES = 128 << 10;
  private static final Duration FAREWELL = Duration.ofSeconds(1);

  private final Socket plain;
  private final Duration patience;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private Socket socket;
  private int start;
  private int end;
  private volatile @Nullable Long deadline;

  /// Wraps a socket.
  ///
  /// @param patience how long a write may make no progress, or a message take to arrive
  public ClientLink(Socket socket, Duration patience) {
    this.plain = socket;
    this.socket = socket;
    this.patience = patience;
  }

  /// Has [#closeIfLate] end the connection after this time; null for never.
  public void limit(@Nullable Duration time) {
    deadline = time == null ? null : System.nanoTime() + time.toNanos();
  }

  public void closeIfLate() {
    Long due = deadline;
    if (due != null && System.nanoTime() - due > 0) {
      close();
    }
  }

  public void startTls(SSLContext context) throws IOException {
    if (start < end) {
      // They would pass for part of the encrypted stream.
      throw new IOException("Bytes in the clear followed the request for TLS");
    }
    SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(plain, null, true);
    secure.startHandshake();
    socket = secure;
  }

  public boolean isEncrypted() {
    return socket instanceof SSLSocket;
  }

  /// Reads a message that starts with its type.
  ///
  /// @param onBytes is told of the body's bytes before room is made for them, and may refuse them
  /// @throws EOFException if the client has left
  public FrontendMessage read(long mostBytes, IntConsumer onBytes) throws IOException {
    char type = (char) (bytes(1, _ -> {})[0] & 0xff);
    Long standing = deadline;
    if (standing == null) {
      limit(patience);
    }
    try {
      return body(type, mostBytes, onBytes);
    } finally {
      deadline = standing;
    }
  }

  /// Reads one of the messages that open a connection, which have no type.
  public FrontendMessage readOpening(long mostBytes) throws IOException {
    return body('\0', mostBytes, _ -> {});
  }

  /// Whether the client has closed its end. What it sent before is kept for [#read].
  public boolean hasLeft() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    socket.setSoTimeout(1);
    try {
      while (end < buffer.length) {
        int count = socket.getInputStream().read(buffer, end, buffer.length - end);
        if (count < 0) {
          return true;
        }
        end += count;
      }
      return false;
    } catch (SocketTimeoutException _) {
      return false;
    } finally {
      socket.setSoTimeout(0);
    }
  }

  /// Has the reading thread find the stream's end, once it has written what it is writing.
  public void stopReading() {
    try {
      plain.shutdownInput();
    } catch (IOException _) {
      close();
    }
  }

  /// Ends the connection so that the client can read what was written. To close it with bytes
  /// unread would reset it, and the client could lose the last error.
  public void finish() {
    limit(FAREWELL);
    try {
      socket.shutdownOutput();
      plain.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (IOException _) {
      // It has ended already.
    } finally {
      close();
    }
  }

  /// Never blocks, as closing a TLS socket could.
  @Override
  public void close() {
    try {
      plain.close();
    } catch (IOException _) {
      // Nothing more can be done with it.
    }
  }

  void write(byte[] bytes, int length) throws IOException {
    Long standing = deadline;
    try {
      for (int done = 0; done < length; done += WRITE_BYTES) {
        if (standing == null) {
          limit(patience);
        }
        socket.getOutputStream().write(bytes, done, Math.min(WRITE_BYTES, length - done));
      }
    } finally {
      deadline = standing;
    }
  }

  private FrontendMessage body(char type, long mostBytes, IntConsumer onBytes) throws IOException {
    int length = ByteBuffer.wrap(bytes(Integer.BYTES, _ -> {})).getInt();
    if (length < Integer.BYTES) {
      throw SqlState.PROTOCOL_VIOLATION.error("A message gives its length as " + length);
    }
    if (length > mostBytes) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "A message has %d bytes; the limit is %d".formatted(length, mostBytes));
    }
    return new FrontendMessage(type, bytes(length - Integer.BYTES, onBytes));
  }

  /// Takes memory as the bytes arrive, and not as they are announced.
  private byte[] bytes(int count, IntConsumer onBytes) throws IOException {
    byte[] bytes = {};
    for (int done = 0; done < count; ) {
      if (start == end) {
        start = 0;
        end = Math.max(0, socket.getInputStream().read(buffer));
        if (end == 0) {
          throw new EOFException("The client has left");
        }
      }
      if (done == bytes.length) {
        int room = (int) Math.min(count, Math.max(BUFFER_BYTES, 2L * done));
        onBytes.accept(room - done);
        bytes = Arrays.copyOf(bytes, room);
      }
      int taken = Math.min(end - start, bytes.length - done);
      System.arraycopy(buffer, start, bytes, done, taken);
      start += taken;
      done += taken;
    }
    return bytes;
  }
}
