package dev.isinglass.storage.array.codec;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.MalformedFileException;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/// The general-purpose compressions. None takes memory for more than its input can expand to.
public enum Decompression implements ChunkCodec {
  /// By libdeflate: the JDK's zlib took over half of a grid's scan.
  ZLIB {
    @Override
    long expand(MemorySegment input, Buffer output, long most) throws IOException {
      long largest = Math.min(Math.min(most, Integer.MAX_VALUE - 8), 1_032 * input.byteSize());
      try (LibdeflateDecompressor inflater = new LibdeflateDecompressor()) {
        // The size of a chunk of strings is not known, and too little room fails as damage does.
        for (long guess = Math.max(FIRST_ROOM, 16 * input.byteSize()); ; guess *= 4) {
          long room = Math.min(guess, largest);
          ByteBuffer target = output.reset(room).segment().asSlice(0, room).asByteBuffer();
          try {
            return inflater.zlibDecompressEx(input.asByteBuffer(), target).outputBytesProduced();
          } catch (LibdeflateException failure) {
            if (room == largest) {
              throw new IOException(failure);
            }
          }
        }
      }
    }
  },
  GZIP {
    @Override
    long expand(MemorySegment input, Buffer output, long most) throws IOException {
      return drain(new GZIPInputStream(stream(input), BLOCK), output, most);
    }
  },

  ZSTD {
    @Override
    long expand(MemorySegment input, Buffer output, long most) throws IOException {
      long stated = input.byteSize() == 0 ? -1 : Zstd.getFrameContentSize(input.asByteBuffer());
      if (stated > 0 && stated <= Math.min(most, input.byteSize() << 15)) {
        long address = output.ensure(stated).segment().address();
        if (Zstd.decompressUnsafe(address, stated, input.address(), input.byteSize()) == stated) {
          return stated;
        }
      }
      // Writers that stream state no size, or write several frames.
      return drain(new ZstdInputStreamNoFinalizer(stream(input)), output, most);
    }
  },

  /// One LZ4 block after its decoded size, as numcodecs writes it.
  LZ4 {
    @Override
    long expand(MemorySegment input, Buffer output, long most) {
      long size = input.byteSize() < 4 ? -1 : input.get(ValueLayout.JAVA_INT_UNALIGNED, 0);
      return size < 0 || size > Math.min(most, 256 * input.byteSize())
          ? -1
          : Lz4Decompressor.create()
              .decompress(input.asSlice(4), output.ensure(size).segment().asSlice(0, size));
    }
  };

  private static final int BLOCK = 32 << 10;
  private static final long FIRST_ROOM = 4 << 20;

  /// The decoded length, or a negative number.
  abstract long expand(MemorySegment input, Buffer output, long most) throws IOException;

  @Override
  public long decode(Buffer input, long length, Buffer output, long most) {
    String reason = "a chunk's " + name().toLowerCase(Locale.ROOT) + " data is damaged";
    try {
      long size = expand(input.segment().asSlice(0, length), output, most);
      if (size < 0) {
        throw new MalformedFileException(reason);
      }
      return size;
    } catch (IOException | MalformedInputException failure) {
      throw new MalformedFileException(reason, failure);
    }
  }

  private static InputStream stream(MemorySegment input) {
    return new ByteBufferBackedInputStream(input.asByteBuffer());
  }

  private static long drain(InputStream stream, Buffer output, long most) throws IOException {
    try (stream) {
      byte[] block = new byte[BLOCK];
      long done = 0;
      for (int length; (length = stream.read(block)) > 0; done += length) {
        if (done + length > most) {
          return -1;
        }
        output.ensure(done + length).copyFrom(block, 0, done, length);
      }
      return done;
    }
  }
}
