package dev.isinglass.storage.parquet;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;

/// Decompresses Snappy, in half the native library's time on pages of numbers.
///
/// Such a page is a short literal and a short copy for nearly every value, and this takes the pair
/// from one loaded word and stores it as one. Stored apart, they would stall the later copy that
/// reads them, since a processor cannot forward two stores to one load.
///
/// Damage ends in an exception or in a wrong final position, never in an access out of bounds.
final class SnappyDecoder {
  /// Bytes past the end of the input that may be read, and past the output that may be written.
  static final int SLACK = 24;

  /// No less than [#commonElements] reads or writes in one turn.
  private static final int MARGIN = 80;

  /// The loop returns this often, so that it is compiled as a method and not only in mid-run.
  private static final int STRETCH = 8 << 10;

  private static final int LONGEST_SHORT_LITERAL = 60;

  /// For each tag, a copy's length, the high bits of its offset and the mask of the offset's
  /// following bytes, at bits 32, 16 and 0. Zero for a literal, or a copy with a four-byte offset.
  private static final long[] COPIES =
      IntStream.range(0, 256)
          .mapToLong(
              tag ->
                  switch (tag & 3) {
                    case 1 -> (4L + (tag >> 2 & 7)) << 32 | (long) (tag >> 5) << 24 | 0xFF;
                    case 2 -> (1L + (tag >> 2)) << 32 | 0xFFFF;
                    default -> 0;
                  })
          .toArray();

  private final MemorySegment in;
  private final MemorySegment out;
  private long read;
  private long written;

  private SnappyDecoder(MemorySegment in, MemorySegment out) {
    this.in = in;
    this.out = out;
  }

  /// Both segments are off the heap, and end with [#SLACK] bytes that are no part of the data.
  /// False, or an `IndexOutOfBoundsException`, unless the input is sound and fills the output.
  static boolean decompress(MemorySegment input, MemorySegment output) {
    SnappyDecoder decoder = new SnappyDecoder(input, output);
    long end = input.byteSize() - SLACK;
    long size = decoder.readLength();
    while (decoder.read < end) {
      decoder.elements(Math.min(end, decoder.read + STRETCH));
    }
    return decoder.read == end && decoder.written == size && size == output.byteSize() - SLACK;
  }

  private long readLength() {
    long word = in.get(JAVA_LONG_UNALIGNED, 0);
    long length = 0;
    do {
      length |= (word >>> (8 * read) & 0x7F) << (7 * read);
    } while ((word >>> (8 * read++) & 0x80) != 0 && read < 5);
    return length;
  }

  private void elements(long limit) {
    while (read < limit) {
      anyElement();
      commonElements(Math.min(limit, in.byteSize() - MARGIN));
    }
  }

  /// Stops at a long literal, at a copy from nearer than a word, and short of either end. The two
  /// margins and the test of the offset are all that keeps these raw accesses in bounds.
  private void commonElements(long limit) {
    long from = in.address() + read;
    long lastFrom = in.address() + limit;
    long start = out.address();
    long to = start + written;
    long lastTo = start + out.byteSize() - MARGIN;
    while (from < lastFrom && to < lastTo) {
      long word = MemoryUtil.getLong(from);
      long tag = word;
      long literal = 0;
      long copied = -1;
      long next = from + 1;
      if ((word & 0xF3) == 0) {
        // A literal of up to four bytes. Twice its tag is 8 bits for each byte after the first.
        long shift = word + word;
        literal = (word >>> 2 & 3) + 1;
        tag = word >>> 16 >>> shift;
        copied = -256L << shift;
        next += 1 + literal;
      } else if ((word & 3) == 0 && (word >>> 2 & 63) < LONGEST_SHORT_LITERAL) {
        literal = (word >>> 2 & 63) + 1;
        move(next, to, 0);
        if (literal > 8) {
          moveRest(next, to, literal);
        }
        from = next + literal;
        to += literal;
        continue;
      }
      long copy = COPIES[(int) tag & 0xFF];
      long offset = (tag >>> 8 & copy & 0xFFFF) | (copy >>> 16 & 0xFFFF);
      long source = to - offset;
      if (offset < 8 || source < start) {
        break;
      }
      MemoryUtil.putLong(to, (word >>> 8 & ~copied) | (MemoryUtil.getLong(source) & copied));
      long length = literal + (copy >>> 32);
      if (length > 8) {
        moveRest(source, to, length);
      }
      from = next + (tag & 3);
      to += length;
    }
    read = from - in.address();
    written = to - start;
  }

  /// All but the first word of up to 72 bytes. Moving too much costs less than a branch on each.
  private static void moveRest(long source, long to, long length) {
    move(source, to, 8);
    move(source, to, 16);
    if (length > 24) {
      for (int at = 24; at < 72; at += 8) {
        move(source, to, at);
      }
    }
  }

  private static void move(long source, long to, int at) {
    MemoryUtil.putLong(to + at, MemoryUtil.getLong(source + at));
  }

  private void anyElement() {
    long word = in.get(JAVA_LONG_UNALIGNED, read++);
    long length = (word >>> 2 & 63) + 1;
    int kind = (int) word & 3;
    if (kind == 0) {
      if (length > LONGEST_SHORT_LITERAL) {
        long lengthBytes = length - LONGEST_SHORT_LITERAL;
        length = (word >>> 8 & ~(-1L << (8 * lengthBytes))) + 1;
        read += lengthBytes;
        MemorySegment.copy(in, read, out, written, length);
      } else {
        copy(in, read, written, length);
      }
      read += length;
    } else if (kind == 1) {
      length = (word >>> 2 & 7) + 4;
      repeat((word >>> 8 & 0xFF) | (word << 3 & 0x700), length);
      read++;
    } else {
      repeat(word >>> 8 & (kind == 2 ? 0xFFFF : 0xFFFF_FFFFL), length);
      read += kind == 2 ? 2 : 4;
    }
    written += length;
  }

  /// A copy that overlaps its source by less than a word doubles the pattern until it does not.
  private void repeat(long offset, long length) {
    if (offset == 0) {
      throw new IndexOutOfBoundsException("A copy of itself");
    }
    long source = written - offset;
    long done = 0;
    for (; offset + done < 8 && done < length; done += offset + done) {
      out.set(JAVA_LONG_UNALIGNED, written + done, out.get(JAVA_LONG_UNALIGNED, source));
    }
    copy(out, source, written + done, length - done);
  }

  /// Forward, a word at a time.
  private void copy(MemorySegment source, long from, long to, long length) {
    for (int done = 0; done < (int) length; done += 8) {
      out.set(JAVA_LONG_UNALIGNED, to + done, source.get(JAVA_LONG_UNALIGNED, from + done));
    }
  }
}
