package dev.isinglass.exec.join;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.FilterChannels;
import java.util.Optional;

/// The integer keys of a join as one bit for each value in their range. It numbers them by rank, so
/// it is a hash table without collisions, and small enough to serve as a filter in a scan.
final class KeyBitmap implements FilterChannels.Membership {
  private static final long SMALL_RANGE = 1 << 23;
  private static final long BITS_PER_KEY = 128;

  private final long least;

  /// One past the greatest key's place. That bit is clear, and stands for every key out of range.
  private final long outside;

  private final Buffer bits;
  private final Buffer ranks;
  private final int size;

  private KeyBitmap(Vector keys, long least, long range, Memory memory) {
    this.least = least;
    this.outside = range + 1;
    long words = (outside >>> 6) + 1;
    bits = memory.buffer(8 * words);
    ranks = memory.buffer(4 * words);
    bits.fill(0, 8 * words, 0);
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        long place = KeyRange.integer(keys, row) - least;
        bits.setLong(place >>> 6, bits.getLong(place >>> 6) | 1L << place);
      }
    }
    int count = 0;
    for (long word = 0; word < words; word++) {
      ranks.setInt(word, count);
      count += Long.bitCount(bits.getLong(word));
    }
    size = count;
  }

  /// Empty if the keys are not integers, or lie too far apart.
  static Optional<KeyBitmap> of(Vector keys, KeyRange range, Memory memory) {
    if (range.isEmpty() || (keys.layout() != Layout.INT32 && keys.layout() != Layout.INT64)) {
      return Optional.empty();
    }
    long least = KeyRange.integer(keys, range.leastRow());
    long span = KeyRange.integer(keys, range.greatestRow()) - least;
    boolean dense =
        span >= 0
            && span < Math.max(SMALL_RANGE, BITS_PER_KEY * keys.size())
            && span / 4 < memory.headroom();
    return dense ? Optional.of(new KeyBitmap(keys, least, span, memory)) : Optional.empty();
  }

  /// The number of distinct keys.
  int size() {
    return size;
  }

  /// Writes each key's rank, or -1. NULLs are the caller's.
  void find(Vector keys, int count, int[] ids) {
    Buffer values = keys.values();
    boolean narrow = keys.layout() == Layout.INT32;
    if (size == outside) {
      // Without gaps, as generated keys are, a key's place is its rank.
      for (int i = 0; i < count; i++) {
        int place = (int) place(narrow ? values.getInt(i) : values.getLong(i));
        ids[i] = place | (size - 1 - place) >> 31;
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      long place = place(narrow ? values.getInt(i) : values.getLong(i));
      long word = bits.getLong(place >>> 6);
      int rank = ranks.getInt(place >>> 6) + Long.bitCount(word & ~(-1L << place));
      ids[i] = rank | ((int) (word >>> place) & 1) - 1;
    }
  }

  /// Writes the keys, least first, over the rows of `target`, which has room for them.
  void list(Vector target) {
    Buffer values = target.values();
    boolean narrow = target.layout() == Layout.INT32;
    int row = 0;
    for (long word = 0; row < size; word++) {
      for (long left = bits.getLong(word); left != 0; left &= left - 1) {
        long key = least + 64 * word + Long.numberOfTrailingZeros(left);
        if (narrow) {
          values.setInt(row++, (int) key);
        } else {
          values.setLong(row++, key);
        }
      }
    }
  }

  @Override
  public int retain(Vector keys, int[] rows, int count) {
    Buffer values = keys.values();
    boolean narrow = keys.layout() == Layout.INT32;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long place = place(narrow ? values.getInt(row) : values.getLong(row));
      rows[kept] = row;
      kept += (int) (bits.getLong(place >>> 6) >>> place) & 1;
    }
    return kept;
  }

  private long place(long key) {
    // An unsigned minimum, without a branch.
    return Math.min(key - least ^ Long.MIN_VALUE, outside ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
  }
}
