package dev.isinglass.http.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.isinglass.column.Buffer;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import org.apache.arrow.flatbuf.CompressionType;
import org.jspecify.annotations.Nullable;

/// Compresses one buffer of an Arrow message into a frame of its codec.
sealed interface BufferCompressor {
  static @Nullable BufferCompressor of(Compression compression) {
    return switch (compression) {
      case NONE -> null;
      case ZSTD -> new Zstd(ZstdCompressor.create());
      case LZ4 -> new Lz4Frame(Lz4Compressor.create());
    };
  }

  /// The codec's number in Arrow's metadata.
  byte codec();

  /// Writes the frame into `target` from `offset`, growing it, and returns where the frame ends.
  long compress(MemorySegment source, Buffer target, long offset);

  record Zstd(ZstdCompressor compressor) implements BufferCompressor {
    @Override
    public byte codec() {
      return CompressionType.ZSTD;
    }

    @Override
    public long compress(MemorySegment source, Buffer target, long offset) {
      target.ensure(offset + compressor.maxCompressedLength(Math.toIntExact(source.byteSize())));
      return offset + compressor.compress(source, target.segment().asSlice(offset));
    }
  }

  /// Arrow wants LZ4's frame format, and the library writes bare blocks.
  record Lz4Frame(Lz4Compressor compressor) implements BufferCompressor {
    private static final int BLOCK_BYTES = 4 << 20;
    private static final int STORED = 1 << 31;

    /// The magic number; independent blocks of at most 4 MiB; the checksum of those two bytes.
    private static final byte[] HEADER = HexFormat.of().parseHex("04224d18607073");

    @Override
    public byte codec() {
      return CompressionType.LZ4_FRAME;
    }

    @Override
    public long compress(MemorySegment source, Buffer target, long offset) {
      target.ensure(offset + HEADER.length).copyFrom(HEADER, 0, offset, HEADER.length);
      long end = offset + HEADER.length;
      for (long done = 0; done < source.byteSize(); done += BLOCK_BYTES) {
        int length = (int) Math.min(BLOCK_BYTES, source.byteSize() - done);
        target.ensure(end + Integer.BYTES + compressor.maxCompressedLength(length));
        end += block(source.asSlice(done, length), target.segment().asSlice(end));
      }
      target.ensure(end + Integer.BYTES).setIntAt(end, 0);
      return end + Integer.BYTES;
    }

    private int block(MemorySegment source, MemorySegment target) {
      MemorySegment data = target.asSlice(Integer.BYTES);
      int length = compressor.compress(source, data);
      int flag = 0;
      if (length >= source.byteSize()) {
        data.copyFrom(source);
        length = (int) source.byteSize();
        flag = STORED;
      }
      target.set(JAVA_INT_UNALIGNED, 0, length | flag);
      return Integer.BYTES + length;
    }
  }
}
