package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// A column as the words of [Order#words], one level at a time. Unlike normalized keys they do not
/// depend on the other rows, so those of different columns can be compared.
final class ValueWords {
  private ValueWords() {}

  /// Whether a value of this type is one word, which gives the value back.
  static boolean isSingle(DataType type) {
    return type.layout().isFixed() && type.layout().width() <= Long.BYTES;
  }

  /// How many words decide any comparison with a value of this column: a string's last word says
  /// that it ends there.
  static int levels(Vector column) {
    return column.layout() == Layout.BYTES
        ? Math.max(1, Math.ceilDiv(column.longest(), Order.BYTES_PER_WORD))
        : Math.ceilDiv(column.layout().width(), Long.BYTES);
  }

  /// Writes each row's word, with the bits of `flip` inverted.
  static void write(Vector column, int level, long flip, MemorySegment target, Workers workers) {
    workers.forEachRange(
        column.size(),
        () -> {
          long[] words = new long[Math.min(column.size(), Batch.CAPACITY)];
          return (from, count) -> {
            Order.words(column, level, from, count, words);
            for (int i = 0; i < count; i++) {
              words[i] ^= flip;
            }
            MemorySegment.copy(words, 0, target, ValueLayout.JAVA_LONG, 8L * from, count);
          };
        });
  }
}
