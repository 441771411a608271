package dev.isinglass.storage.array.codec;

import com.github.luben.zstd.Zstd;
import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.MalformedFileException;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/// Blosc's first format: blocks that are shuffled, and compressed whole or a byte plane at a time.
public final class Blosc implements ChunkCodec {
  private static final int HEADER = 16;
  private static final int SHUFFLED = 1;
  private static final int COPIED = 2;
  private static final int BIT_SHUFFLED = 4;
  private static final int NOT_SPLIT = 16;

  @Override
  public long decode(Buffer input, long length, Buffer output, long most) {
    if (length < HEADER || input.getByte(0) > 2) {
      throw damaged();
    }
    int flags = input.getByte(2) & 0xFF;
    int size = input.getByte(3) & 0xFF;
    long bytes = input.getInt(1);
    long block = input.getInt(2);
    if (bytes < 0 || bytes > Math.min(most, length << 15) || input.getInt(3) > length) {
      throw damaged();
    }
    if ((flags & COPIED) != 0) {
      output.ensure(bytes).copyFrom(input, HEADER, 0, Math.min(bytes, length - HEADER));
      return Math.min(bytes, length - HEADER);
    }
    if (size == 0 || block < 1 || HEADER + 4 * Math.ceilDiv(bytes, block) > length) {
      throw damaged();
    }
    boolean shuffled = (flags & (SHUFFLED | BIT_SHUFFLED)) != 0;
    // A shuffled block is decompressed behind the output.
    output.ensure(bytes + (shuffled ? Math.min(block, bytes) : 0));
    MemorySegment source = input.segment().asSlice(0, length);
    for (long done = 0; done < bytes; done += block) {
      long count = Math.min(block, bytes - done);
      boolean split =
          (flags & NOT_SPLIT) == 0 && count == block && size <= 16 && block / size >= 128;
      long start = input.getIntAt(HEADER + 4 * (done / block));
      MemorySegment target = output.segment().asSlice(shuffled ? bytes : done, count);
      expandBlock(flags >>> 5, source, start, split ? size : 1, target);
      if ((flags & SHUFFLED) != 0) {
        new ByteShuffle(size).undo(output, bytes, count, output, done);
      } else if (shuffled) {
        undoBitShuffle(output, bytes, count, size, done);
      }
    }
    return bytes;
  }

  private static void expandBlock(
      int compressor, MemorySegment source, long start, int streams, MemorySegment target) {
    long each = target.byteSize() / streams;
    long at = start;
    try {
      for (int stream = 0; stream < streams; stream++) {
        int length = source.get(ValueLayout.JAVA_INT_UNALIGNED, at);
        MemorySegment from = source.asSlice(at + 4, length);
        MemorySegment to = target.asSlice(stream * each, each);
        if (length == each) {
          to.copyFrom(from);
        } else if (expand(compressor, from, to) != each) {
          throw damaged();
        }
        at += 4L + length;
      }
    } catch (IndexOutOfBoundsException | DataFormatException | MalformedInputException _) {
      throw damaged();
    }
    if (each * streams != target.byteSize()) {
      throw damaged();
    }
  }

  private static long expand(int compressor, MemorySegment from, MemorySegment to)
      throws DataFormatException {
    return switch (compressor) {
      case 0 -> bloscLz(from, to);
      case 1 -> Lz4Decompressor.create().decompress(from, to);
      case 2 -> SnappyDecompressor.create().decompress(from, to);
      case 3 -> {
        try (Inflater inflater = new Inflater()) {
          inflater.setInput(from.asByteBuffer());
          yield inflater.inflate(to.asByteBuffer());
        }
      }
      case 4 -> Zstd.decompressUnsafe(to.address(), to.byteSize(), from.address(), from.byteSize());
      default -> -1;
    };
  }

  /// Runs of up to 32 literal bytes, and matches whose length and distance may take more bytes.
  private static long bloscLz(MemorySegment from, MemorySegment to) {
    long read = 0;
    long written = 0;
    while (read < from.byteSize()) {
      int control = unsigned(from, read) & (read == 0 ? 31 : 0xFF);
      read++;
      if (control < 32) {
        MemorySegment.copy(from, read, to, written, control + 1);
        read += control + 1;
        written += control + 1;
        continue;
      }
      long length = (control >>> 5) + 2L;
      for (int more = control >>> 5 == 7 ? 0xFF : 0; more == 0xFF; length += more) {
        more = unsigned(from, read++);
      }
      int distance = (control & 31) << 8 | unsigned(from, read++);
      if (distance == 0x1FFF) {
        distance += unsigned(from, read) << 8 | unsigned(from, read + 1);
        read += 2;
      }
      for (long end = written + length; written < end; written++) {
        to.set(ValueLayout.JAVA_BYTE, written, (byte) unsigned(to, written - distance - 1));
      }
    }
    return written;
  }

  private static int unsigned(MemorySegment bytes, long at) {
    return bytes.get(ValueLayout.JAVA_BYTE, at) & 0xFF;
  }

  /// A plane for each bit of a value. Blosc shuffles only blocks of a multiple of eight values.
  private static void undoBitShuffle(Buffer buffer, long from, long length, int size, long to) {
    long count = length / size;
    long plane = count % 8 == 0 ? count / 8 : 0;
    for (int part = 0; part < size; part++) {
      for (long group = 0; group < plane; group++) {
        long bits = 0;
        for (int bit = 0; bit < 8; bit++) {
          bits |= (buffer.getByte(from + (8L * part + bit) * plane + group) & 0xFFL) << (8 * bit);
        }
        for (int value = 0; value < 8; value++) {
          long gathered = (bits >>> value & 0x0101_0101_0101_0101L) * 0x0102_0408_1020_4080L;
          buffer.setByte(to + (8 * group + value) * size + part, (int) (gathered >>> 56));
        }
      }
    }
    long done = 8 * plane * size;
    buffer.copyFrom(buffer, from + done, to + done, length - done);
  }

  private static MalformedFileException damaged() {
    return new MalformedFileException("a chunk's Blosc data is damaged");
  }
}
