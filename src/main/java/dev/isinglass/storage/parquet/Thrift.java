package dev.isinglass.storage.parquet;

import dev.isinglass.storage.file.MalformedFileException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/// Parses parquet-java's Thrift structures from bytes that may be damaged.
///
/// The library's own entry points let a length in the input allocate 100 MB. Here no string or list
/// can claim more than the bytes at hand.
final class Thrift extends TTransport {
  private final byte[] bytes;
  private int position;

  private Thrift(byte[] bytes) {
    this.bytes = bytes;
  }

  /// @param what names the structure in the error
  static <T extends TBase<?, ?>> T read(T target, byte[] bytes, String what) {
    if (tryRead(target, bytes) < 0) {
      throw new MalformedFileException(what + " is damaged");
    }
    return target;
  }

  /// The length of the structure that the bytes start with, or -1 if they hold no whole one.
  static int tryRead(TBase<?, ?> target, byte[] bytes) {
    Thrift input = new Thrift(bytes);
    try {
      target.read(new TCompactProtocol(input, bytes.length, bytes.length));
      return input.position;
    } catch (TException | RuntimeException | StackOverflowError _) {
      return -1;
    }
  }

  @Override
  public int read(byte[] target, int offset, int length) throws TTransportException {
    checkReadBytesAvailable(length);
    System.arraycopy(bytes, position, target, offset, length);
    position += length;
    return length;
  }

  @Override
  public byte[] getBuffer() {
    return bytes;
  }

  @Override
  public int getBufferPosition() {
    return position;
  }

  @Override
  public int getBytesRemainingInBuffer() {
    return bytes.length - position;
  }

  @Override
  public void consumeBuffer(int length) {
    position += length;
  }

  @Override
  public void checkReadBytesAvailable(long length) throws TTransportException {
    if (length < 0 || length > bytes.length - position) {
      throw new TTransportException(TTransportException.END_OF_FILE);
    }
  }

  @Override
  public TConfiguration getConfiguration() {
    return TConfiguration.DEFAULT;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    throw new UnsupportedOperationException("Read-only");
  }

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public void updateKnownMessageSize(long size) {}

  @Override
  public void resetMessageSizeAndConsumedBytes(long size) {}
}
