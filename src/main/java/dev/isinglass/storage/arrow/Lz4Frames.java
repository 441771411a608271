package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.storage.file.MalformedFileException;
import org.apache.commons.codec.digest.XXHash32;

/// Expands LZ4 frames.
///
/// Arrow C++ links a frame's blocks, so that a match may reach into the block before. Of the Java
/// libraries only Commons Compress follows such links, and it reads Feather several times slower.
final class Lz4Frames {

  private static final int MAGIC = 0x184D2204;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;
  private static final int SHORTEST_MATCH = 4;

  private final Buffer in;
  private final long inLength;
  private final Buffer out;
  private final long outLength;
  private long read;
  private long written;

  private Lz4Frames(Buffer in, long inLength, Buffer out, long outLength) {
    this.in = in;
    this.inLength = inLength;
    this.out = out;
    this.outLength = outLength;
  }

  /// Returns the number of bytes written, which is at most `outLength`. `out` grows as they come.
  static long expand(Buffer in, long inLength, Buffer out, long outLength) {
    Lz4Frames frames = new Lz4Frames(in, inLength, out, outLength);
    while (frames.read < inLength) {
      frames.frame();
    }
    return frames.written;
  }

  private void frame() {
    check(in.getIntAt(take(4)) == MAGIC);
    int flags = in.getByte(take(1));
    check((flags & 0xC1) == 0x40); // Version 1, with no dictionary.
    take((flags & CONTENT_SIZE) == 0 ? 2 : 10);
    long frameStart = written;
    for (int header; (header = in.getIntAt(take(4))) != 0; ) {
      int length = header & Integer.MAX_VALUE;
      long start = take(length);
      if (header < 0) {
        literals(start, length);
      } else {
        block(start, start + length, frameStart);
      }
      if ((flags & BLOCK_CHECKSUMS) != 0) {
        verify(in, start, length);
      }
    }
    if ((flags & CONTENT_CHECKSUM) != 0) {
      verify(out, frameStart, written - frameStart);
    }
  }

  private void block(long start, long end, long frameStart) {
    long next = read;
    read = start;
    while (read < end) {
      int token = in.getByte(read++) & 0xFF;
      long count = length(token >>> 4, end);
      check(count <= end - read);
      literals(read, (int) count);
      read += count;
      if (read < end) {
        int distance = in.getIntAt(read) & 0xFFFF;
        read += 2;
        check(read < end && distance > 0 && distance <= written - frameStart);
        match(distance, length(token & 0xF, end) + SHORTEST_MATCH);
      }
    }
    read = next;
  }

  private long length(int nibble, long end) {
    long length = nibble;
    for (int more = nibble == 0xF ? 0xFF : 0; more == 0xFF; length += more) {
      check(read < end);
      more = in.getByte(read++) & 0xFF;
    }
    return length;
  }

  private void literals(long from, int count) {
    makeRoom(count);
    Bytes.copy(in, from, out, written, count);
    written += count;
  }

  /// A match may overlap what it writes, so words are copied only from a word away or more.
  private void match(int distance, long count) {
    makeRoom(count);
    long end = written + count;
    if (distance >= Long.BYTES) {
      for (long at = written; at < end; at += Long.BYTES) {
        out.setLongAt(at, out.getLongAt(at - distance));
      }
    } else {
      for (long at = written; at < end; at++) {
        out.setByte(at, out.getByte(at - distance));
      }
    }
    written = end;
  }

  private void makeRoom(long count) {
    check(count <= outLength - written);
    out.ensure(written + count);
  }

  private void verify(Buffer bytes, long from, long length) {
    XXHash32 hash = new XXHash32();
    for (long done = 0; done < length; done += Short.MAX_VALUE) {
      int step = (int) Math.min(Short.MAX_VALUE, length - done);
      hash.update(bytes.toArray(from + done, step), 0, step);
    }
    check(in.getIntAt(take(4)) == (int) hash.getValue());
  }

  /// Passes over some input, and returns where it starts.
  private long take(int bytes) {
    check(bytes <= inLength - read);
    read += bytes;
    return read - bytes;
  }

  private static void check(boolean sound) {
    if (!sound) {
      throw new MalformedFileException("a compressed buffer is damaged");
    }
  }
}
