package dev.isinglass.http.format;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/// Collects the field nodes and buffers of one IPC message, then writes it. Buffers are referred
/// to, not copied, and nothing is written until all are known, so a failure never cuts a message.
final class ArrowMessage {
  private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[8]);

  private record Node(int length, int nulls) {}

  private final Outlet outlet;
  private final @Nullable BufferCompressor compressor;
  private final Buffer compressed;
  private final FlatBufferBuilder builder = new FlatBufferBuilder();
  private final List<Node> nodes = new ArrayList<>();
  private final List<MemorySegment> buffers = new ArrayList<>();

  ArrowMessage(Outlet outlet, Compression compression, Memory memory) {
    this.outlet = outlet;
    this.compressor = BufferCompressor.of(compression);
    this.compressed = memory.buffer();
  }

  /// The continuation marker and a length, with which every message begins.
  static byte[] prefix(int length) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(-1).putInt(length).array();
  }

  void addNode(int length, int nulls) {
    nodes.add(new Node(length, nulls));
  }

  /// Adds the first `bytes` of `buffer`, which must stay unchanged until the message is written.
  void addBuffer(Buffer buffer, long bytes) {
    buffers.add(buffer.segment().asSlice(0, bytes));
  }

  void writeRecordBatch(int rows) {
    writeWithBody(MessageHeader.RecordBatch, recordBatch(rows));
  }

  /// Writes a dictionary that replaces any earlier one with this id. Deltas would be smaller, but
  /// not every reader takes them.
  void writeDictionary(long id, int entries) {
    int data = recordBatch(entries);
    writeWithBody(
        MessageHeader.DictionaryBatch,
        DictionaryBatch.createDictionaryBatch(builder, id, data, false));
  }

  void writeMetadata(ByteBuffer metadata) {
    outlet.write(prefix((int) padded(metadata.remaining())));
    writePadded(MemorySegment.ofBuffer(metadata));
  }

  private int recordBatch(int rows) {
    builder.clear();
    int compression = 0;
    if (compressor != null) {
      compressBuffers(compressor);
      compression =
          BodyCompression.createBodyCompression(
              builder, compressor.codec(), BodyCompressionMethod.BUFFER);
    }
    RecordBatch.startNodesVector(builder, nodes.size());
    for (Node node : nodes.reversed()) {
      FieldNode.createFieldNode(builder, node.length(), node.nulls());
    }
    int nodeVector = builder.endVector();
    RecordBatch.startBuffersVector(builder, buffers.size());
    long offset = bodyLength();
    for (MemorySegment buffer : buffers.reversed()) {
      offset -= padded(buffer.byteSize());
      org.apache.arrow.flatbuf.Buffer.createBuffer(builder, offset, buffer.byteSize());
    }
    int bufferVector = builder.endVector();
    return RecordBatch.createRecordBatch(builder, rows, nodeVector, bufferVector, compression, 0);
  }

  private void compressBuffers(BufferCompressor codec) {
    long[] ends = new long[buffers.size() + 1];
    for (int index = 0; index < buffers.size(); index++) {
      MemorySegment plain = buffers.get(index);
      long end = ends[index];
      if (plain.byteSize() > 0) {
        compressed.ensure(end + Long.BYTES).setLongAt(end, plain.byteSize());
        end = codec.compress(plain, compressed, end + Long.BYTES);
      }
      ends[index + 1] = end;
    }
    // Sliced only now, since growing moves the contents.
    for (int index = 0; index < buffers.size(); index++) {
      buffers.set(index, compressed.segment().asSlice(ends[index], ends[index + 1] - ends[index]));
    }
  }

  private void writeWithBody(byte type, int header) {
    writeMetadata(
        MessageSerializer.serializeMessage(builder, type, header, bodyLength(), IpcOption.DEFAULT));
    buffers.forEach(this::writePadded);
    nodes.clear();
    buffers.clear();
  }

  private long bodyLength() {
    long length = 0;
    for (MemorySegment buffer : buffers) {
      length += padded(buffer.byteSize());
    }
    return length;
  }

  private void writePadded(MemorySegment bytes) {
    outlet.write(bytes);
    outlet.write(ZEROS.asSlice(0, padded(bytes.byteSize()) - bytes.byteSize()));
  }

  private static long padded(long length) {
    return (length + 7) & ~7L;
  }
}
