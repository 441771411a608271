package dev.isinglass.view.cluster;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// An even sample of some columns, taken from rows whose number is not known beforehand. The gaps
/// are random, because a grid's rows repeat with a period; and seeded, so that builds repeat.
final class RowSample implements AutoCloseable {
  private static final int MOST_ROWS = 1 << 15;
  private static final long MOST_BYTES = 2L << 20;

  private final List<Integer> columns;
  private final List<DataType> types;
  private final Memory memory;
  private final SplittableRandom random = new SplittableRandom(0);
  private RowBuffer rows;
  private long meanGap = 1;

  /// The next row to take, counted from the start of the next batch.
  private long next;

  /// @param types of all the columns
  RowSample(List<DataType> types, List<Integer> columns, Memory memory) {
    this.columns = columns;
    this.types = columns.stream().map(types::get).toList();
    this.memory = memory;
    this.rows = new RowBuffer(this.types, false, memory);
  }

  void add(Batch batch) {
    IntStream.Builder taken = IntStream.builder();
    for (; next < batch.size(); next += 1 + random.nextLong(2 * meanGap - 1)) {
      taken.add((int) next);
    }
    next -= batch.size();
    int[] picked = taken.build().toArray();
    rows.append(
        Batch.of(batch.size(), columns.stream().map(batch::column).toArray(Vector[]::new)),
        picked,
        0,
        picked.length);
    while (rows.size() > MOST_ROWS || (rows.size() > 2 && rows.byteSize() > MOST_BYTES)) {
      halve();
    }
  }

  /// The sampled columns, in the order in which they were asked for.
  Batch rows() {
    return rows;
  }

  private void halve() {
    int[] picked =
        IntStream.range(0, rows.size() / 2).map(pair -> 2 * pair + random.nextInt(2)).toArray();
    try (RowBuffer all = rows) {
      rows = new RowBuffer(types, false, memory);
      rows.append(all, picked, 0, picked.length);
    }
    meanGap = Math.min(2 * meanGap, Integer.MAX_VALUE);
  }

  @Override
  public void close() {
    rows.close();
  }
}
