package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;

/// Guesses how large a batch's rows are once its dictionary codes are replaced by their strings.
public final class ByteEstimate {
  private final long[] dictionaries;
  private final int[] longestEntries;

  public ByteEstimate(int columns) {
    dictionaries = new long[columns];
    longestEntries = new int[columns];
  }

  /// At least 1, for a batch that is not empty.
  public long perRow(Batch batch) {
    long bytes = 1;
    for (int index = 0; index < dictionaries.length; index++) {
      Vector column = batch.column(index);
      Vector dictionary = column.dictionary();
      bytes +=
          column.byteSize() / batch.size()
              + (dictionary == null ? 0 : longestEntry(index, dictionary));
    }
    return bytes;
  }

  private int longestEntry(int index, Vector dictionary) {
    if (dictionaries[index] != dictionary.identity()) {
      dictionaries[index] = dictionary.identity();
      longestEntries[index] = dictionary.longest();
    }
    return longestEntries[index];
  }
}
