package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Copies rows of fixed width into the order of their unique integer key.
final class RankedRows {
  private RankedRows() {}

  /// @param rowOfRank for each key in `bitmap`, its row
  static Batch of(
      RowBuffer rows, int key, KeyBitmap bitmap, Buffer rowOfRank, Memory memory, Workers workers) {
    Vector[] columns = new Vector[rows.width()];
    for (int index = 0; index < columns.length; index++) {
      columns[index] = new Vector(rows.column(index).type(), memory);
      columns[index].reset(rows.size());
      if (index == key) {
        bitmap.list(columns[index]);
      } else {
        try (Memory scratch = memory.child()) {
          gather(rows.column(index), rowOfRank, columns[index], scratch, workers);
        }
      }
    }
    return Batch.of(rows.size(), columns);
  }

  private static void gather(
      Vector source, Buffer order, Vector target, Memory scratch, Workers workers) {
    if (source.mayHaveNulls()) {
      target.trackNulls();
    }
    long width = source.layout().width();
    workers.forEachRange(
        source.size(),
        () -> {
          int[] picks = new int[Batch.CAPACITY];
          Vector part = new Vector(source.type(), scratch);
          return (from, count) -> {
            MemorySegment.copy(order.segment(), ValueLayout.JAVA_INT, 4L * from, picks, 0, count);
            Copy.gather(source, picks, count, part);
            target.values().copyFrom(part.values(), 0, from * width, count * width);
            if (part.mayHaveNulls()) {
              target.validity().copyFrom(part.validity(), 0, from / 8, Vector.words(count) * 8L);
            }
          };
        });
  }
}
