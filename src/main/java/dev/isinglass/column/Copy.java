package dev.isinglass.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Moves rows between vectors of one layout.
public final class Copy {
  /// Strings that take more than this are worth a look for repeats.
  private static final long LARGE_BYTES = 4 << 20;

  private Copy() {}

  /// Makes `target` the `source` rows `rows[0..count)`. Dictionary codes stay codes, so the result
  /// lives no longer than the source's dictionary. Large values that repeat, as a join or UNNEST
  /// makes them, become codes.
  public static void gather(Vector source, int[] rows, int count, Vector target) {
    Vector dictionary = source.dictionary();
    if (dictionary == null && source.layout() == Layout.BYTES) {
      target.reset(count);
      // Stored in the padding, so that the compiler keeps the loads.
      target
          .values()
          .setInt(count + 1L, source.byteSize() > LARGE_BYTES ? touch(source, rows, count) : 0);
      long bytes = gatherOffsets(source, rows, 0, count, target, 0);
      if (bytes <= LARGE_BYTES || !gatherOnce(source, rows, count, target)) {
        gatherText(source, rows, 0, count, target.ensureBytes(bytes), target.values(), 0);
      }
      gatherNulls(source, rows, 0, count, target, 0);
    } else if (dictionary == null) {
      target.clear();
      append(source, rows, 0, count, target);
    } else {
      target.resetCodes(count, dictionary);
      gatherFixed(source.values(), 4, rows, 0, count, target.values(), 0);
      gatherNulls(source, rows, 0, count, target, 0);
    }
  }

  /// As [#gather], but a negative row gives NULL.
  ///
  /// @param scratch room for `count` rows
  public static void gatherOrNull(
      Vector source, int[] rows, int count, Vector target, int[] scratch) {
    if (source.size() == 0) {
      target.resetToNulls(count);
      return;
    }
    for (int i = 0; i < count; i++) {
      scratch[i] = Math.max(rows[i], 0);
    }
    gather(source, scratch, count, target);
    for (int i = 0; i < count; i++) {
      if (rows[i] < 0) {
        target.setNull(i);
      }
    }
  }

  /// Makes `target` a range of `source`, keeping dictionary codes as [#gather] does.
  public static void slice(Vector source, int from, int count, Vector target) {
    target.clearLike(source);
    appendAsStored(source, from, count, target);
  }

  /// Appends a range of `source` to a vector that has the same dictionary, or none if it has none.
  public static void appendAsStored(Vector source, int from, int count, Vector target) {
    if (source.dictionary() == null) {
      append(source, from, count, target);
    } else {
      int at = target.extend(count);
      target.values().copyFrom(source.values(), from * 4L, at * 4L, count * 4L);
      nulls(source, from, count, target, at);
    }
  }

  /// Appends the `source` rows `rows[from..from + count)` to the plain vector `target`.
  public static void append(Vector source, int[] rows, int from, int count, Vector target) {
    int at = target.extend(count);
    switch (source.layout()) {
      case BYTE, INT32, INT64, INT128, FLOAT32, FLOAT64 ->
          gatherFixed(
              source.values(), source.layout().width(), rows, from, count, target.values(), at);
      case BYTES -> gatherStrings(source, rows, from, count, target, at);
    }
    gatherNulls(source, rows, from, count, target, at);
  }

  /// Appends a range of `source` to the plain vector `target`.
  public static void append(Vector source, int from, int count, Vector target) {
    int at = target.extend(count);
    long width = source.layout().width();
    switch (source.layout()) {
      case BYTE, INT32, INT64, INT128, FLOAT32, FLOAT64 ->
          target.values().copyFrom(source.values(), from * width, at * width, count * width);
      case BYTES -> {
        if (source.dictionary() == null) {
          copyStrings(source, from, count, target, at);
        } else {
          gatherStrings(source, null, from, count, target, at);
        }
      }
    }
    nulls(source, from, count, target, at);
  }

  /// Makes the rows of `target` from `at` on NULL where those of `source` from `from` on are.
  public static void nulls(Vector source, int from, int count, Vector target, int at) {
    if (!source.mayHaveNulls()) {
      return;
    }
    Buffer present = source.validity();
    int step = 56; // The most bits that one unaligned word holds at any bit offset.
    for (int done = 0; done < count; done += step) {
      int read = from + done;
      int write = at + done;
      long missing =
          ~present.getLongAt(read >>> 3) >>> (read & 7) & ~(-1L << Math.min(step, count - done));
      if (missing != 0) {
        Buffer out = target.trackNulls();
        out.setLongAt(write >>> 3, out.getLongAt(write >>> 3) & ~(missing << (write & 7)));
      }
    }
  }

  private static void gatherNulls(
      Vector source, int[] rows, int from, int count, Vector target, int at) {
    if (!source.mayHaveNulls()) {
      return;
    }
    Buffer present = source.validity();
    for (int i = 0; i < count; i++) {
      if (!present.getBit(rows[from + i])) {
        target.setNull(at + i);
      }
    }
  }

  static void gatherFixed(
      Buffer source, int width, int[] rows, int from, int count, Buffer target, long at) {
    switch (width) {
      case 1 -> gather8(source, rows, from, count, target, at);
      case 4 -> gather32(source, rows, from, count, target, at);
      case 8 -> gather64(source, rows, from, count, target, at);
      default -> gather128(source, rows, from, count, target, at);
    }
  }

  private static void gather8(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      target.setByte(at + i, source.getByte(rows[from + i]));
    }
  }

  private static void gather32(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      target.setInt(at + i, source.getInt(rows[from + i]));
    }
  }

  private static void gather64(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      target.setLong(at + i, source.getLong(rows[from + i]));
    }
  }

  private static void gather128(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      long row = rows[from + i];
      target.setLong(2 * (at + i), source.getLong(2 * row));
      target.setLong(2 * (at + i) + 1, source.getLong(2 * row + 1));
    }
  }

  private static void gatherStrings(
      Vector source, int @Nullable [] rows, int from, int count, Vector target, int at) {
    long end = gatherOffsets(source, rows, from, count, target, at);
    gatherText(source, rows, from, count, target.ensureBytes(end), target.values(), at);
  }

  /// Brings scattered strings into the cache. Loops this short have many misses under way at once,
  /// where the loop that copies would wait for each in turn.
  private static int touch(Vector source, int[] rows, int count) {
    Buffer offsets = source.values();
    Buffer text = source.bytes();
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += offsets.getInt(rows[i]);
    }
    for (int i = 0; i < count; i++) {
      sum += text.getByte(offsets.getInt(rows[i])) + text.getByte(offsets.getInt(rows[i] + 1L));
    }
    return sum;
  }

  /// Copies each row that is asked for once, into the target's own dictionary, if rows repeat.
  private static boolean gatherOnce(Vector source, int[] rows, int count, Vector target) {
    int[] distinct = Arrays.stream(rows, 0, count).sorted().distinct().toArray();
    if (distinct.length == count) {
      return false;
    }
    Vector entries = target.ownEntries();
    gatherStrings(source, distinct, 0, distinct.length, entries, entries.extend(distinct.length));
    target.resetCodes(count, entries);
    for (int i = 0; i < count; i++) {
      target.values().setInt(i, Arrays.binarySearch(distinct, rows[i]));
    }
    return true;
  }

  /// Returns where the last string ends, which may be more than an offset holds.
  private static long gatherOffsets(
      Vector source, int @Nullable [] rows, int from, int count, Vector target, int at) {
    Buffer offsets = target.values();
    long end = offsets.getInt(at);
    for (int i = 0; i < count; i++) {
      int row = rows == null ? from + i : rows[from + i];
      end += source.end(row) - source.start(row);
      offsets.setInt(at + i + 1L, (int) end);
    }
    return end;
  }

  private static void gatherText(
      Vector source,
      int @Nullable [] rows,
      int from,
      int count,
      Buffer out,
      Buffer offsets,
      int at) {
    Buffer text = source.text();
    for (int i = 0; i < count; i++) {
      int start = offsets.getInt((long) at + i);
      int row = rows == null ? from + i : rows[from + i];
      Bytes.copy(text, source.start(row), out, start, offsets.getInt(at + i + 1L) - start);
    }
  }

  private static void copyStrings(Vector source, int from, int count, Vector target, int at) {
    Buffer in = source.values();
    Buffer out = target.values();
    int first = in.getInt(from);
    int length = in.getInt((long) from + count) - first;
    int base = out.getInt(at);
    target.ensureBytes((long) base + length).copyFrom(source.bytes(), first, base, length);
    for (int i = 1; i <= count; i++) {
      out.setInt((long) at + i, in.getInt((long) from + i) - first + base);
    }
  }
}
