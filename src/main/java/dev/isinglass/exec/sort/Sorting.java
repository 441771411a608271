package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.plan.physical.SortKey;
import java.util.List;

/// Puts rows that are in memory in order.
public final class Sorting {
  private Sorting() {}

  /// The bytes for each row that [#permutation] may need.
  public static long bytesPerRow(List<DataType> types, List<SortKey> keys) {
    return RadixSort.BYTES_PER_ROW
        + NormalizedKeys.mostBytesPerRow(
            keys.stream().map(key -> types.get(key.column())).toList());
  }

  /// The rows' numbers, 32 bits each, in stable sorted order.
  public static Buffer permutation(
      Batch batch, List<SortKey> keys, Workers workers, Memory memory) {
    try (Memory scratch = memory.child()) {
      // Text that comes last is read a word at a time, and only for the rows that still tie.
      SortKey last = keys.isEmpty() ? null : keys.getLast();
      Vector text =
          last != null && isPlainText(batch.column(last.column()))
              ? batch.column(last.column())
              : null;
      long flip = last != null && last.descending() ? -1 : 0;
      NormalizedKeys normalized =
          new NormalizedKeys(
              batch, keys.subList(0, keys.size() - (text == null ? 0 : 1)), workers, scratch);
      Buffer[] words = new Buffer[normalized.words()];
      for (int word = 0; word < words.length; word++) {
        words[word] = scratch.buffer(8L * batch.size());
        normalized.write(word, words[word].segment());
      }
      return RadixSort.sort(
          (level, rows, from, to, out) ->
              level < words.length
                  ? gather(words[level], rows, from, to, out)
                  : text != null
                      && StringRanks.load(text, level - words.length, flip, rows, from, to, out),
          batch.size(),
          workers,
          memory);
    }
  }

  private static boolean isPlainText(Vector column) {
    return column.layout() == Layout.BYTES
        && !column.type().kind().isNested()
        && column.dictionary() == null
        && column.nullCount() == 0;
  }

  /// The first `fetch` rows in order. Takes the buffer over.
  public static Source sorted(
      RowBuffer rows, List<SortKey> keys, long fetch, QueryContext context) {
    Memory memory = context.memory().child();
    memory.onClose(rows::close);
    SortBuckets buckets = SortBuckets.of(rows, keys, context).orElse(null);
    if (buckets != null) {
      return new BucketSort(
          buckets,
          fetch,
          (bucket, scratch) -> permutation(bucket, keys, context.inline(), scratch).segment(),
          memory::close);
    }
    Buffer order = permutation(rows, keys, context, memory);
    return new RowSource(rows, order.segment(), (int) Math.min(fetch, rows.size()), memory::close);
  }

  /// Compares two rows by the keys, as the sort does.
  public static int compare(
      List<SortKey> keys, Batch left, int leftRow, Batch right, int rightRow) {
    for (int index = 0; index < keys.size(); index++) {
      SortKey key = keys.get(index);
      Vector a = left.column(key.column());
      Vector b = right.column(key.column());
      boolean leftNull = a.isNull(leftRow);
      if (leftNull != b.isNull(rightRow)) {
        return leftNull == key.nullsFirst() ? -1 : 1;
      }
      int order = leftNull ? 0 : Order.compare(a, leftRow, b, rightRow);
      if (order != 0) {
        return key.descending() ? -order : order;
      }
    }
    return 0;
  }

  /// Writes a signed summary of each row's key: a row with a smaller one comes first, and rows with
  /// the same one must be compared in full.
  public static void prefixes(Batch batch, SortKey key, int from, int count, long[] prefixes) {
    prefixes(batch.column(key.column()), key, from, count, prefixes);
  }

  static void prefixes(Vector column, SortKey key, int from, int count, long[] prefixes) {
    if (column.layout() == Layout.INT128) {
      saturatedWords(column.values(), from, count, prefixes);
    } else {
      Order.words(column, 0, from, count, prefixes);
    }
    direct(column, key, from, count, prefixes);
  }

  /// Turns unsigned ascending words into signed ones in the key's direction, with its NULLs in
  /// place.
  static void direct(Vector column, SortKey key, int from, int count, long[] prefixes) {
    long flip = key.descending() ? Long.MAX_VALUE : Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      prefixes[i] ^= flip;
    }
    if (column.mayHaveNulls()) {
      long ofNull = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
      for (int i = 0; i < count; i++) {
        prefixes[i] = column.isNull(from + i) ? ofNull : prefixes[i];
      }
    }
  }

  /// Most wide decimals fit in their low word, where their high word alone would say nothing.
  private static void saturatedWords(Buffer values, int from, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      long low = values.getLong(2L * (from + i));
      long high = values.getLong(2L * (from + i) + 1);
      words[i] = high == low >> 63 ? low ^ Long.MIN_VALUE : ~(high >> 63);
    }
  }

  private static boolean gather(Buffer source, Buffer rows, int from, int to, Buffer target) {
    for (int i = from; i < to; i++) {
      target.setLong(i, source.getLong(rows.getInt(i)));
    }
    return true;
  }
}
