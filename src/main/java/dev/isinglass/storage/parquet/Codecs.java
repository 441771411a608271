package dev.isinglass.storage.parquet;

import com.github.luben.zstd.Zstd;
import dev.isinglass.column.Buffer;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/// Decompresses pages from one off-heap segment into another.
final class Codecs {
  private static final ValueLayout.OfInt BIG_ENDIAN_INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
  private static final int STREAM_BLOCK = 32 << 10;

  private Codecs() {}

  /// The most that `length` bytes can expand to, so that a damaged header cannot claim more memory.
  static long largestOutput(CompressionCodec codec, long length) {
    return length
        * switch (codec) {
          case UNCOMPRESSED -> 1;
          case SNAPPY -> 22;
          case LZ4, LZ4_RAW, LZO -> 256;
          case GZIP -> 1_032;
          case ZSTD -> 1 << 15;
          case BROTLI -> 1 << 24;
        };
  }

  /// Decompresses the rest of `input` into `size` bytes of `output` from `at` on. False unless the
  /// input is sound and fills them exactly.
  static boolean decompress(
      CompressionCodec codec, Input input, Buffer output, long at, long size) {
    int slack = codec == CompressionCodec.SNAPPY ? SnappyDecoder.SLACK : 0;
    MemorySegment from = input.bytes.segment().asSlice(input.position, input.remaining() + slack);
    MemorySegment to = output.segment().asSlice(at, size + slack);
    try {
      return decompress(codec, from, to);
    } catch (IOException | RuntimeException _) {
      return false;
    }
  }

  private static boolean decompress(
      CompressionCodec codec, MemorySegment input, MemorySegment output) throws IOException {
    long size = output.byteSize();
    return switch (codec) {
      case SNAPPY -> SnappyDecoder.decompress(input, output);
      case ZSTD ->
          Zstd.decompressUnsafe(output.address(), size, input.address(), input.byteSize()) == size;
      case LZ4_RAW -> Lz4Decompressor.create().decompress(input, output) == size;
      // Some writers framed this codec as Hadoop does, and some did not.
      case LZ4 ->
          hadoopFrames(Lz4Decompressor.create(), input, output)
              || decompress(CompressionCodec.LZ4_RAW, input, output);
      case LZO -> hadoopFrames(new LzoDecompressor(), input, output);
      case GZIP -> drain(new GZIPInputStream(stream(input), STREAM_BLOCK), output);
      case BROTLI -> drain(new BrotliInputStream(stream(input)), output);
      case UNCOMPRESSED -> throw new IllegalArgumentException("Nothing to decompress");
    };
  }

  /// Each frame states its decompressed size, then holds one or more length-prefixed blocks.
  private static boolean hadoopFrames(
      Decompressor blocks, MemorySegment input, MemorySegment output) {
    long read = 0;
    long written = 0;
    try {
      while (read < input.byteSize()) {
        long frameEnd = written + input.get(BIG_ENDIAN_INT, read);
        read += 4;
        while (written < frameEnd) {
          int length = input.get(BIG_ENDIAN_INT, read);
          written +=
              blocks.decompress(
                  input.asSlice(read + 4, length), output.asSlice(written, frameEnd - written));
          read += 4L + length;
        }
      }
    } catch (RuntimeException _) {
      return false;
    }
    return written == output.byteSize();
  }

  private static InputStream stream(MemorySegment input) {
    return new ByteArrayInputStream(input.toArray(ValueLayout.JAVA_BYTE));
  }

  private static boolean drain(InputStream stream, MemorySegment output) throws IOException {
    try (stream) {
      ByteBuffer target = output.asByteBuffer();
      byte[] block = new byte[Math.min(STREAM_BLOCK, target.remaining() + 1)];
      for (int length; (length = stream.read(block)) > 0; ) {
        if (length > target.remaining()) {
          return false;
        }
        target.put(block, 0, length);
      }
      return !target.hasRemaining();
    }
  }
}
