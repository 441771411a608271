package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/// Rewrites a page in one of the rarer encodings as PLAIN, so that types are converted in one
/// place.
///
/// parquet-java has readers for these, but they size heap arrays by counts in the page, outside any
/// budget: a few damaged bytes ask for gigabytes.
final class Transcoder {
  private final Leaf leaf;
  private final Memory memory;
  private final Buffer plain;
  private final Buffer prefixes;
  private final Buffer lengths;
  private final List<Buffer> levels = new ArrayList<>();

  Transcoder(Leaf leaf, Memory memory) {
    this.leaf = leaf;
    this.memory = memory;
    this.plain = memory.buffer();
    this.prefixes = memory.buffer();
    this.lengths = memory.buffer();
  }

  /// Consumes the input, and points it at the PLAIN form.
  ///
  /// @param most the page's entries, which its values cannot outnumber
  void toPlain(Encoding encoding, Input input, int most) {
    Type type = leaf.physical();
    long length;
    if (encoding == Encoding.DELTA_BINARY_PACKED && (type == Type.INT32 || type == Type.INT64)) {
      length = (long) deltas(input, most, plain, leaf.width()) * leaf.width();
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
      int count = deltas(input, most, lengths, 4);
      prefixes.reset(4L * count).fill(0, 4L * count, 0);
      length = strings(input, count);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY)) {
      int count = deltas(input, most, prefixes, 4);
      if (deltas(input, most, lengths, 4) != count) {
        throw input.damaged();
      }
      length = strings(input, count);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
      length = interleave(input);
    } else {
      throw leaf.malformed(
          "is " + type + " in the encoding " + encoding + ", which cannot be read");
    }
    input.point(plain, 0, length);
  }

  /// Rewrites levels in the deprecated BIT_PACKED encoding, which fills bytes from their high end,
  /// as runs of one.
  Input toRuns(Input input, int count, int bits) {
    long start = input.take(((long) count * bits + 7) / 8);
    // A page has two sets of levels, so two buffers take turns.
    Buffer runs = levels.size() < 2 ? memory.buffer() : levels.removeFirst();
    levels.add(runs.reset(2L * count));
    for (long i = 0; i < count; i++) {
      long word = Long.reverseBytes(input.bytes.getLongAt(start + ((i * bits) >>> 3)));
      runs.setByte(2 * i, 1 << 1);
      runs.setByte(2 * i + 1, (int) (word << ((i * bits) & 7) >>> (Long.SIZE - bits)));
    }
    Input result = new Input(leaf, runs);
    result.point(runs, 0, 2L * count);
    return result;
  }

  /// Decodes DELTA_BINARY_PACKED integers of `width` bytes, and returns how many there are.
  private static int deltas(Input input, int most, Buffer target, int width) {
    long blockSize = input.nextVarint();
    long miniblocks = input.nextVarint();
    long count = input.nextVarint();
    if (count < 0
        || count > most
        || blockSize <= 0
        || blockSize > Integer.MAX_VALUE
        || miniblocks <= 0
        || blockSize % miniblocks != 0
        || blockSize / miniblocks % 8 != 0) {
      throw input.damaged();
    }
    int perMiniblock = (int) (blockSize / miniblocks);
    long value = zigzag(input.nextVarint());
    // Whole words are stored, and the next value overwrites the excess of a 32-bit one.
    target.reset(count * width).setLongAt(0, value);
    for (long done = 1; done < count; ) {
      long smallest = zigzag(input.nextVarint());
      long widths = input.take(miniblocks);
      for (int miniblock = 0; miniblock < miniblocks && done < count; miniblock++) {
        int bits = input.bytes.getByte(widths + miniblock) & 0xFF;
        int values = (int) Math.min(perMiniblock, count - done);
        long padded = (long) perMiniblock / 8 * bits;
        if (bits > Long.SIZE || ((long) values * bits + 7) / 8 > input.remaining()) {
          throw input.damaged();
        }
        long bit = input.take(Math.min(padded, input.remaining())) * 8;
        MemorySegment packed = input.bytes.segment();
        long mask = bits == Long.SIZE ? -1L : ~(-1L << bits);
        for (int i = 0; i < values; i++) {
          long from = bit + (long) i * bits;
          long delta = BitPacking.word(packed, from);
          if (bits > 56) {
            delta = (delta & 0xFFFF_FFFFL) | BitPacking.word(packed, from + 32) << 32;
          }
          value += smallest + (delta & mask);
          target.setLongAt((done + i) * width, value);
        }
        done += values;
      }
    }
    return (int) count;
  }

  private static long zigzag(long encoded) {
    return encoded >>> 1 ^ -(encoded & 1);
  }

  /// Joins each string's prefix of the one before with its own suffix.
  private long strings(Input input, int count) {
    int header = leaf.width() == 0 ? 4 : 0;
    long end = 0;
    int previous = 0;
    plain.ensure(0);
    for (int i = 0; i < count; i++) {
      int prefix = prefixes.getInt(i);
      int suffix = lengths.getInt(i);
      long from = input.take(suffix);
      if (prefix < 0 || prefix > previous || (header == 0 && prefix + suffix != leaf.width())) {
        throw input.damaged();
      }
      int length = Math.addExact(prefix, suffix);
      plain.ensure(end + header + length).setIntAt(end, length);
      if (prefix > 0) {
        plain.copyFrom(plain, end - previous, end + header, prefix);
      }
      Bytes.copy(input.bytes, from, plain, end + header + prefix, suffix);
      end += (long) header + length;
      previous = length;
    }
    return end;
  }

  private long interleave(Input input) {
    int width = leaf.width();
    long length = input.remaining();
    if (length % width != 0) {
      throw input.damaged();
    }
    int count = (int) (length / width);
    Buffer streams = input.bytes;
    plain.reset(length);
    for (int stream = 0; stream < width; stream++) {
      long from = input.take(count);
      for (int i = 0; i < count; i++) {
        plain.setByte((long) i * width + stream, streams.getByte(from + i));
      }
    }
    return length;
  }
}
