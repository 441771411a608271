package dev.isinglass.storage.arrow;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/// One buffer of a batch. Plain ones are read from the file piece by piece; compressed ones are
/// expanded on first use, into memory that grows with what they really hold.
final class Region {
  private static final int STEP = 64 << 10;
  private static final long STORED_PLAIN = -1;

  private final OpenFile file;
  private final Memory memory;
  private final BatchLayout.Extent extent;
  private long position;
  private long length;
  private int codec;
  private @Nullable Buffer whole;

  Region(OpenFile file, BatchLayout.Extent extent, Memory memory) {
    this.file = file;
    this.memory = memory;
    this.extent = extent;
    release();
    memory.onShrink(this::release);
  }

  /// Forgets what has been read or decompressed.
  private void release() {
    position = extent.position();
    length = extent.length();
    codec = extent.codec();
    if (whole != null) {
      whole.free();
      whole = null;
    }
  }

  /// Puts `count` bytes from `from` on at the start of `target`.
  Buffer read(long from, long count, Buffer target) {
    check(from, count);
    target.reset(count);
    if (whole != null) {
      target.copyFrom(whole, from, 0, count);
    } else if (count > 0) {
      file.read(position + from, target.segment().asSlice(0, count));
    }
    return target;
  }

  /// All of the buffer, which must have these bytes.
  Buffer whole(long from, long count) {
    check(from, count);
    if (whole == null) {
      whole = read(0, length, memory.buffer());
    }
    return whole;
  }

  private void check(long from, long count) {
    if (codec != BatchLayout.UNCOMPRESSED) {
      expand();
    }
    if (from < 0 || count < 0 || count > length - from) {
      throw new MalformedFileException("a column points outside its buffer");
    }
  }

  private void expand() {
    long stated = Messages.metadata(file, position, (int) Math.min(length, Long.BYTES)).getLong();
    position += Long.BYTES;
    length -= Long.BYTES;
    if (stated != STORED_PLAIN) {
      Buffer expanded = memory.buffer(0);
      if (stated != 0 && decompress(expanded, stated) != stated) {
        throw new MalformedFileException("a compressed buffer has the wrong length");
      }
      whole = expanded;
      length = stated;
    }
    codec = BatchLayout.UNCOMPRESSED;
  }

  private long decompress(Buffer target, long stated) {
    return switch (codec) {
      case CompressionType.LZ4_FRAME -> lz4(target, stated);
      case CompressionType.ZSTD -> zstd(target, stated);
      default -> throw new MalformedFileException("it is compressed in an unknown way");
    };
  }

  private long lz4(Buffer target, long stated) {
    Buffer frames = memory.buffer(length);
    file.read(position, frames.segment().asSlice(0, length));
    long size = Lz4Frames.expand(frames, length, target, stated);
    frames.free();
    return size;
  }

  private long zstd(Buffer target, long stated) {
    byte[] step = new byte[Math.clamp(stated, 1, STEP)];
    long size = 0;
    try (InputStream frames =
            BoundedInputStream.builder()
                .setInputStream(file.stream(position))
                .setMaxCount(length)
                .get();
        InputStream in = new ZstdInputStreamNoFinalizer(frames)) {
      for (int read; size <= stated && (read = in.read(step)) >= 0; size += read) {
        target.ensure(size + read).copyFrom(step, 0, size, read);
      }
    } catch (IOException failure) {
      throw new MalformedFileException("a compressed buffer is damaged", failure);
    }
    return size;
  }
}
