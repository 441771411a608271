package dev.isinglass.storage.file;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/// Positional reads of one version of a file, for one thread.
///
/// Every byte that is delivered belongs to that version: once the file changes, reads fail with
/// `BAD_FILE`. So does a read past the end.
public interface OpenFile extends AutoCloseable {
  long size();

  /// Fills `target`.
  void read(long position, MemorySegment target);

  long bytesRead();

  @Override
  void close();

  default byte[] read(long position, int length) {
    if (position < 0 || length < 0 || length > size() - position) {
      throw new MalformedFileException("it points to bytes outside itself");
    }
    byte[] bytes = new byte[length];
    read(position, MemorySegment.ofArray(bytes));
    return bytes;
  }

  /// The bytes from `from` to the end, unbuffered. Closing the stream leaves the file open.
  default InputStream stream(long from) {
    return new InputStream() {
      private long position = from;

      @Override
      public int read() {
        return position < size() ? OpenFile.this.read(position++, 1)[0] & 0xFF : -1;
      }

      @Override
      public int read(byte[] target, int offset, int length) {
        int count = Math.clamp(size() - position, 0, length);
        if (count == 0) {
          return length == 0 ? 0 : -1;
        }
        OpenFile.this.read(position, MemorySegment.ofArray(target).asSlice(offset, count));
        position += count;
        return count;
      }
    };
  }
}
