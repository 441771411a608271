package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;
import java.util.stream.IntStream;

/// A growable scratch list of row numbers, and the loops over such lists.
final class RowList {
  private static final int[] ALL = IntStream.range(0, Batch.CAPACITY).toArray();

  private int[] rows = new int[0];

  /// The numbers from 0, at least `count` of them. Not to be changed.
  static int[] all(int count) {
    return count <= ALL.length ? ALL : IntStream.range(0, count).toArray();
  }

  /// Room for `count` rows, with arbitrary contents.
  int[] room(int count) {
    if (rows.length < count) {
      rows = new int[Math.max(count, Math.min(2 * rows.length, Batch.CAPACITY))];
    }
    return rows;
  }

  int[] copyOf(int[] source, int count) {
    int[] copy = room(count);
    System.arraycopy(source, 0, copy, 0, count);
    return copy;
  }

  /// Removes `taken`, which is a part of `rows`; both ascend. Returns how many stay.
  static int remove(int[] rows, int count, int[] taken, int takenCount) {
    int kept = 0;
    int next = 0;
    int i = 0;
    for (; next < takenCount; i++) {
      int row = rows[i];
      int stays = (row - taken[next]) >>> 31;
      rows[kept] = row;
      kept += stays;
      next += 1 - stays;
    }
    System.arraycopy(rows, i, rows, kept, count - i);
    return kept + count - i;
  }

  /// Keeps each `rows[i]` for which `values` is NULL at `positions[i]`, or else the others.
  static int keepNulls(boolean nulls, Vector values, int[] positions, int[] rows, int count) {
    if (!values.mayHaveNulls()) {
      return nulls ? 0 : count;
    }
    Buffer validity = values.validity();
    int flip = nulls ? 1 : 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int present = bit(validity, positions[i]);
      rows[kept] = rows[i];
      kept += present ^ flip;
    }
    return kept;
  }

  /// Keeps each `rows[i]` for which `truths` is true at `positions[i]`.
  static int keepTrue(Vector truths, int[] positions, int[] rows, int count) {
    return truths.mayHaveNulls()
        ? keepPresentAndTrue(truths.values(), truths.validity(), positions, rows, count)
        : keepTrue(truths.values(), positions, rows, count);
  }

  static int bit(Buffer bitmap, int index) {
    return (int) (bitmap.getLong(index >>> 6) >>> index) & 1;
  }

  private static int keepTrue(Buffer truths, int[] positions, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int truth = truths.getByte(positions[i]);
      rows[kept] = rows[i];
      kept += truth;
    }
    return kept;
  }

  private static int keepPresentAndTrue(
      Buffer truths, Buffer validity, int[] positions, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int truth = truths.getByte(positions[i]) & bit(validity, positions[i]);
      rows[kept] = rows[i];
      kept += truth;
    }
    return kept;
  }
}
