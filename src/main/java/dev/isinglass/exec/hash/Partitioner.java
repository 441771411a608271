package dev.isinglass.exec.hash;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import java.util.Arrays;
import java.util.List;

/// Spreads keys over partitions by value, so that all workers agree. For one worker.
public final class Partitioner {
  public static final int PARTITIONS = 256;

  /// Differs from the tables' hashes, or a partition's keys would crowd a corner of its table.
  private static final long SEED = 0x6A09E667F3BCC908L;

  private final long[] hashes = new long[Batch.CAPACITY];
  private final long[] words = new long[Batch.CAPACITY];
  private final int[] partitions = new int[Batch.CAPACITY];
  private final Vector encoded;
  private int dealt;

  public Partitioner(Memory memory) {
    encoded = new Vector(DataType.VARBINARY, memory);
  }

  /// The partition of each row, by the given columns; valid until the next call.
  public int[] partition(Batch batch, List<Integer> keys) {
    int count = batch.size();
    Arrays.fill(hashes, 0, count, SEED);
    for (int column : keys) {
      Vector key = batch.column(column);
      for (int level = 0; level < (key.layout() == Layout.INT128 ? 2 : 1); level++) {
        load(key, level, count);
        for (int i = 0; i < count; i++) {
          hashes[i] = Hashes.add(hashes[i], words[i]);
        }
      }
    }
    for (int i = 0; i < count; i++) {
      hashes[i] = Hashes.add(hashes[i], SEED);
      partitions[i] = (int) (hashes[i] >>> 56);
    }
    return partitions;
  }

  /// The hashes of the last batch's keys, whose upper bits are well mixed.
  public long[] hashes() {
    return hashes;
  }

  /// Deals out evenly the rows of the last batch that are NULL in a column. For a join, in which
  /// they match nothing and would else crowd one partition.
  public void spreadNulls(Vector key) {
    for (int row = 0; row < key.size() && key.mayHaveNulls(); row++) {
      partitions[row] = key.isNull(row) ? dealt++ & (PARTITIONS - 1) : partitions[row];
    }
  }

  private void load(Vector key, int level, int count) {
    if (key.layout().isFixed()) {
      Order.words(key, level, 0, count, words);
    } else {
      Vector strings = Order.keyBytes(key, encoded);
      for (int i = 0; i < count; i++) {
        words[i] =
            Hashes.ofBytes(strings.text(), strings.start(i), strings.end(i) - strings.start(i));
      }
    }
    if (key.mayHaveNulls()) {
      for (int i = 0; i < count; i++) {
        words[i] = key.isNull(i) ? 0 : words[i];
      }
    }
  }
}
