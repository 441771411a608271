package dev.isinglass.storage.parquet;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/// Decompresses Snappy, faster than the native library on pages of numbers.
///
/// Such a page is a short literal and a short copy for nearly every value. This loop expects that
/// pair, and tells the two short kinds of copy apart without a branch, which would mispredict. Text
/// has no such rhythm, and gains nothing.
///
/// Every access is bounds-checked, so damage ends in an exception or in a wrong final position.
final class NumberSnappy {
  /// Bytes past the end of the input that may be read, and past the output that may be written.
  static final int SLACK = 24;

  /// The loop returns this often, so that it is compiled as a method and not only in mid-run.
  private static final int STRETCH = 8 << 10;

  private static final int LONGEST_SHORT_LITERAL = 60;

  private final MemorySegment in;
  private final MemorySegment out;
  private long read;
  private long written;

  private NumberSnappy(MemorySegment in, MemorySegment out) {
    this.in = in;
    this.out = out;
  }

  /// Both segments end with [#SLACK] bytes that are no part of the data. False, or an
  /// `IndexOutOfBoundsException`, unless the input is sound and fills the output exactly.
  static boolean decompress(MemorySegment input, MemorySegment output) {
    NumberSnappy decoder = new NumberSnappy(input, output);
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
    MemorySegment input = in;
    MemorySegment output = out;
    long from = read;
    long to = written;
    while (from < limit) {
      long word = input.get(JAVA_LONG_UNALIGNED, from);
      if ((word & 3) == 0) {
        long length = (word >>> 2 & 63) + 1;
        if (length <= LONGEST_SHORT_LITERAL) {
          copy(input, ++from, output, to, length);
        } else {
          long lengthBytes = length - LONGEST_SHORT_LITERAL;
          length = (word >>> 8 & ~(-1L << (8 * lengthBytes))) + 1;
          from += 1 + lengthBytes;
          MemorySegment.copy(input, from, output, to, length);
        }
        from += length;
        to += length;
        // After up to four bytes, the next tag is in this word: a shift is sooner than a load.
        word =
            (word & 0xF0) == 0 ? word >>> (8 * length + 8) : input.get(JAVA_LONG_UNALIGNED, from);
        if ((word & 3) == 0 || from >= limit) {
          continue;
        }
      }
      long kind = word & 3;
      long oneByte = -(word & 1);
      long length = (word >>> 2 & (63 ^ (oneByte & 56))) + 1 + (oneByte & 3);
      long offset = (word >>> 8 & (0xFFFF ^ (oneByte & 0xFF00))) | (word << 3 & 0x700 & oneByte);
      from += kind + 1;
      if (kind == 3) {
        length = (word >>> 2 & 63) + 1;
        offset = input.get(JAVA_LONG_UNALIGNED, from - 3) & 0xFFFF_FFFFL;
        from++;
      }
      if (((offset - length) & (offset - 8)) < 0) {
        repeat(to, offset, length);
      } else {
        copy(output, to - offset, output, to, length);
      }
      to += length;
    }
    read = from;
    written = to;
  }

  /// A copy that overlaps its source by less than a word: doubles the pattern until it does not.
  private void repeat(long to, long offset, long length) {
    if (offset == 0) {
      throw new IndexOutOfBoundsException("A copy of itself");
    }
    long done = 0;
    for (; offset + done < 8 && done < length; done += offset + done) {
      out.set(JAVA_LONG_UNALIGNED, to + done, out.get(JAVA_LONG_UNALIGNED, to - offset));
    }
    if (done < length) {
      copy(out, to - offset, out, to + done, length - done);
    }
  }

  /// Forward, a word at a time.
  private static void copy(
      MemorySegment source, long from, MemorySegment target, long to, long length) {
    target.set(JAVA_LONG_UNALIGNED, to, source.get(JAVA_LONG_UNALIGNED, from));
    if (length > 8) {
      copyRest(source, from, target, to, length);
    }
  }

  private static void copyRest(
      MemorySegment source, long from, MemorySegment target, long to, long length) {
    long done = 8;
    do {
      target.set(JAVA_LONG_UNALIGNED, to + done, source.get(JAVA_LONG_UNALIGNED, from + done));
      done += 8;
    } while (Long.compareUnsigned(done, length) < 0);
  }
}
