package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;

/// Selects by a predicate of one text column that is cheap and cannot fail. It asks about all of a
/// dictionary's entries at once, so that a row then costs one look into a table.
final class DictionarySelector implements Selector {
  /// With more entries than this for each row of a batch, most might go unused.
  private static final int MOST_ENTRIES_PER_ROW = 16;

  private final int column;
  private final Evaluator predicate;
  private final Selector otherwise;
  private final SlicedBatch slice;
  private byte[] truths = new byte[0];
  private long identity;

  /// @param predicate uses no dictionary
  /// @param otherwise for a batch that has plain strings or NULLs
  DictionarySelector(int column, Evaluator predicate, Selector otherwise, Memory memory) {
    this.column = column;
    this.predicate = predicate;
    this.otherwise = otherwise;
    this.slice = new SlicedBatch(memory);
  }

  @Override
  public int narrow(Batch batch, int[] rows, int count) {
    Vector codes = batch.column(column);
    Vector entries = codes.dictionary();
    if (entries == null || codes.mayHaveNulls()) {
      return otherwise.narrow(batch, rows, count);
    }
    if (entries.identity() != identity) {
      if (entries.size() > (long) MOST_ENTRIES_PER_ROW * count) {
        return otherwise.narrow(batch, rows, count);
      }
      learn(entries);
    }
    return keep(codes.values(), truths, rows, count);
  }

  private static int keep(Buffer codes, byte[] truths, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += truths[codes.getInt(row)];
    }
    return kept;
  }

  private void learn(Vector entries) {
    if (truths.length < entries.size()) {
      truths = new byte[entries.size()];
    }
    identity = 0;
    Batch all = new DictionaryEvaluator.Entries(entries);
    int step = Batch.rowsOf(entries.byteSize() / entries.size());
    for (int from = 0; from < entries.size(); from += step) {
      int count = Math.min(step, entries.size() - from);
      Vector answers =
          predicate.evaluate(count == entries.size() ? all : slice.slice(all, from, count));
      for (int i = 0; i < count; i++) {
        truths[from + i] = answers.isNull(i) ? 0 : answers.values().getByte(i);
      }
    }
    identity = entries.identity();
  }
}
