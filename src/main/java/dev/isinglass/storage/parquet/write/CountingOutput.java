package dev.isinglass.storage.parquet.write;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/// A buffered stream that knows its position in the file.
final class CountingOutput extends BufferedOutputStream {
  private long position;

  CountingOutput(OutputStream out) {
    super(out, 64 << 10);
  }

  long position() {
    return position;
  }

  @Override
  public synchronized void write(int value) throws IOException {
    super.write(value);
    position++;
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    super.write(bytes, offset, length);
    position += length;
  }
}
