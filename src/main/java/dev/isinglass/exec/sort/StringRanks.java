package dev.isinglass.exec.sort;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;

/// Replaces strings by small integers that order as they do.
public final class StringRanks {
  private StringRanks() {}

  /// The rank of each row's string, 32 bits each; equal strings share one.
  public static Buffer of(Vector strings, Workers workers, Memory memory) {
    Buffer ranks = memory.buffer(4L * strings.size());
    try (Memory scratch = memory.child()) {
      RadixSort.Keys keys =
          (level, rows, from, to, words) -> load(strings, level, 0, rows, from, to, words);
      Buffer order = RadixSort.sort(keys, strings.size(), workers, scratch);
      for (int i = 0, rank = 0; i < strings.size(); i++) {
        if (i > 0 && Order.compare(strings, order.getInt(i - 1), strings, order.getInt(i)) != 0) {
          rank++;
        }
        ranks.setInt(order.getInt(i), rank);
      }
    }
    return ranks;
  }

  /// As [RadixSort.Keys#load].
  ///
  /// @param flip all ones for a descending order, else zero
  static boolean load(
      Vector strings, int level, long flip, Buffer rows, int from, int to, Buffer words) {
    long any = 0;
    for (int i = from; i < to; i++) {
      long word = Order.stringWord(strings, rows.getInt(i), level);
      words.setLong(i, word ^ flip);
      any |= word;
    }
    return level == 0 || any != 0;
  }
}
