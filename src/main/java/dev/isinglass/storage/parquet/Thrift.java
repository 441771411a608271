package dev.isinglass.storage.parquet;

import dev.isinglass.storage.file.MalformedFileException;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/// Parses parquet-java's Thrift structures from bytes that may be damaged.
///
/// The library's own entry points let a length in the input allocate 100 MB. Here no string or list
/// can claim more than the bytes at hand.
final class Thrift extends TTransport {
  private final byte[] bytes;
  private int position;

  /// A page is in an encoding that is newer than the library's list.
  static final class UnknownEncoding extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int number;

    UnknownEncoding(int number) {
      this.number = number;
    }
  }

  /// The library takes an encoding that it does not know for a missing field, and so for damage.
  /// This finds the fields that hold encodings by their numbers, one hexadecimal pair for each
  /// level.
  private static final class Protocol extends TCompactProtocol {
    /// Row groups, columns, metadata, and its count of pages by encoding, which is not used.
    private static final long ENCODING_STATISTICS = 0x04_01_03_0D;

    private static final long PAGE_ENCODING = 0x05_02;
    private static final long VERSION_2_PAGE_ENCODING = 0x08_04;

    private final TBase<?, ?> root;
    private final long[] paths = new long[5];
    private int depth;
    private long path;

    Protocol(Thrift input, TBase<?, ?> root) {
      super(input, input.bytes.length, input.bytes.length);
      this.root = root;
    }

    @Override
    public TStruct readStructBegin() throws TException {
      depth++;
      return super.readStructBegin();
    }

    @Override
    public void readStructEnd() throws TException {
      depth--;
      super.readStructEnd();
    }

    @Override
    public TField readFieldBegin() throws TException {
      TField field = super.readFieldBegin();
      path = -1;
      if (depth < paths.length) {
        paths[depth] = paths[depth - 1] << Byte.SIZE | (field.id & 0xFF);
        path = paths[depth];
      }
      return path == ENCODING_STATISTICS && root instanceof FileMetaData
          ? new TField(field.name, field.type, (short) -1)
          : field;
    }

    @Override
    public int readI32() throws TException {
      int value = super.readI32();
      if ((path == PAGE_ENCODING || path == VERSION_2_PAGE_ENCODING)
          && root instanceof PageHeader
          && Encoding.findByValue(value) == null) {
        throw new UnknownEncoding(value);
      }
      return value;
    }
  }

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
  ///
  /// @throws UnknownEncoding for the header of a data page
  static int tryRead(TBase<?, ?> target, byte[] bytes) {
    Thrift input = new Thrift(bytes);
    try {
      target.read(new Protocol(input, target));
      return input.position;
    } catch (UnknownEncoding unknown) {
      throw unknown;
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
