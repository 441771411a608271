package dev.isinglass.storage.arrow;

import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.flatbuf.Message;
import org.jspecify.annotations.Nullable;

/// Reads the framing of IPC messages. Every length is held against the file before it is used.
final class Messages {
  private static final int CONTINUATION = -1;
  private static final int LARGEST_METADATA = 64 << 20;

  /// A message, and where its body lies.
  record Framed(Message message, long body) {
    long end() {
      return body + message.bodyLength();
    }
  }

  private Messages() {}

  /// The message at a position; null for the end marker.
  static @Nullable Framed read(OpenFile file, long position) {
    long at = position;
    int length = readInt(file, at);
    // Before version 0.15 the length came first.
    if (length == CONTINUATION) {
      at += Integer.BYTES;
      length = readInt(file, at);
    }
    if (length == 0) {
      return null;
    }
    Message message = Message.getRootAsMessage(metadata(file, at + Integer.BYTES, length));
    long body = at + Integer.BYTES + length;
    if (message.bodyLength() < 0 || message.bodyLength() > file.size() - body) {
      throw cutShort();
    }
    return new Framed(message, body);
  }

  static ByteBuffer metadata(OpenFile file, long position, int length) {
    if (length < 0 || position < 0 || length > Math.min(LARGEST_METADATA, file.size() - position)) {
      throw cutShort();
    }
    return ByteBuffer.wrap(file.read(position, length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int readInt(OpenFile file, long position) {
    return metadata(file, position, Integer.BYTES).getInt();
  }

  static MalformedFileException cutShort() {
    return new MalformedFileException(
        "it does not end as Arrow data does; it is cut short, still being written, the result of a"
            + " failed query, or not Arrow");
  }
}
